/* Charges an upload to its object. One of `target` and `name` may be 0, as in struct fips_image. */
#pragma once

#include "gl/state/state.h"

void fips_buffer_uploaded(struct fips_gl_state *state, GLenum target, GLuint name, uint64_t bytes);
void fips_texture_uploaded(struct fips_gl_state *state, GLenum target, GLuint name, uint64_t bytes);

/* A mapping for writing counts in full, unless it is flushed in parts or stays mapped. A negative
 * length means the whole buffer. */
void fips_buffer_mapped(struct fips_gl_state *state, GLenum target, GLuint name, GLsizeiptr length,
                        GLbitfield access);
