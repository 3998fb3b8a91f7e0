#include "gl/state/api_counters/transfers.h"

#include "gl/driver/formats.h"

static bool has_source(struct fips_gl_state *state, const void *pointer)
{
    return pointer || fips_bound_object(state, GL_PIXEL_UNPACK_BUFFER);
}

uint64_t fips_count_buffer_upload(struct fips_gl_state *state, GLsizeiptr size, const void *data)
{
    uint64_t bytes = data && size > 0 ? (uint64_t)size : 0;
    state->counts.counters.buffer_upload_bytes += bytes;
    return bytes;
}

static uint64_t count_texels(struct fips_gl_state *state, GLenum target, uint64_t bytes,
                             const void *data)
{
    if (!bytes || fips_target_is_proxy(target) || !has_source(state, data))
        return 0;
    state->counts.counters.texture_upload_bytes += bytes;
    return bytes;
}

uint64_t fips_count_texture_upload(struct fips_gl_state *state, GLenum target, GLsizei width,
                                   GLsizei height, GLsizei depth, GLenum format, GLenum type,
                                   const void *pixels)
{
    return count_texels(state, target, fips_pixels_bytes(width, height, depth, format, type),
                        pixels);
}

uint64_t fips_count_compressed_upload(struct fips_gl_state *state, GLenum target, GLsizei size,
                                      const void *data)
{
    return count_texels(state, target, size > 0 ? (uint64_t)size : 0, data);
}

void fips_count_readback(struct fips_gl_state *state, GLsizeiptr size)
{
    if (size > 0)
        state->counts.counters.readback_bytes += (uint64_t)size;
}

void fips_count_pixel_readback(struct fips_gl_state *state, GLsizei width, GLsizei height,
                               GLsizei depth, GLenum format, GLenum type)
{
    state->counts.counters.readback_bytes += fips_pixels_bytes(width, height, depth, format, type);
}
