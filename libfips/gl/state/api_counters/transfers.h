/* Count hooks for uploads and readbacks. Bytes are the pixels' own, without row padding. */
#pragma once

#include "gl/state/state.h"

/* These return the bytes that they have counted. */
uint64_t fips_count_buffer_upload(struct fips_gl_state *state, GLsizeiptr size, const void *data);
uint64_t fips_count_texture_upload(struct fips_gl_state *state, GLenum target, GLsizei width,
                                   GLsizei height, GLsizei depth, GLenum format, GLenum type,
                                   const void *pixels);
uint64_t fips_count_compressed_upload(struct fips_gl_state *state, GLenum target, GLsizei size,
                                      const void *data);

void fips_count_readback(struct fips_gl_state *state, GLsizeiptr size);
void fips_count_pixel_readback(struct fips_gl_state *state, GLsizei width, GLsizei height,
                               GLsizei depth, GLenum format, GLenum type);

static inline bool fips_count_uniforms(struct fips_gl_state *state, unsigned bytes, GLsizei count)
{
    state->counts.counters.uniform_bytes += (uint64_t)bytes * (uint32_t)(count > 0 ? count : 0);
    return true;
}
