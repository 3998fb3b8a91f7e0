/* What clears, blits, copies and readbacks read and write. Those of these hooks that take the
 * tracer run in every frame, since a frame that is not traced may be the only one to copy a
 * resource. */
#pragma once

#include "gl/measure/trace/tracer.h"

enum {
    FIPS_ALL_BUFFER_BITS = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
};

/* For a pixel format, a type of glCopyPixels, or a buffer of glClearBuffer. */
GLbitfield fips_buffer_bits(GLenum name);

/* Of one draw buffer, or of all if that is negative. */
void fips_trace_clear(struct fips_traced *traced, GLbitfield bits, GLint draw_buffer);

/* `framebuffer` is the one that is read, or FIPS_BOUND. A blit also writes those buffers. */
void fips_trace_read_framebuffer(struct fips_tracer *tracer, int64_t framebuffer, GLbitfield bits);
void fips_trace_blit(struct fips_tracer *tracer, int64_t framebuffer, GLbitfield bits);

/* These take the object that is named, or else the one bound. `target` may be GL_RENDERBUFFER. */
void fips_trace_read_image(struct fips_tracer *tracer, GLenum target, GLuint name, GLint level);
void fips_trace_read_buffer(struct fips_traced *traced, GLenum target, GLuint name);

/* Around a call that is a pass of its own, and writes to a texture. A copy whose source the hooks
 * do not give `reads_framebuffer`. */
void fips_trace_begin_texture(struct fips_tracer *tracer, enum fips_pass_kind kind, GLenum target,
                              GLuint name, GLint level);
void fips_trace_end_copy(struct fips_tracer *tracer, GLint level, bool reads_framebuffer);
void fips_trace_end_mipmaps(struct fips_tracer *tracer);

/* After eglCreateImage. `tracer` is that of the context that it names, or NULL if that is not
 * current. */
void fips_trace_export(struct fips_recorder *recorder, struct fips_tracer *tracer, unsigned target,
                       GLuint name);
