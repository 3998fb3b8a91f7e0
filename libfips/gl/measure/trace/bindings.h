/* What is bound, in a traced frame. A getter may stall a threaded driver, so each binding is asked
 * for only when a trace first needs it, and then followed. */
#pragma once

#include "gl/measure/trace/traced.h"

/* At the start of a trace, and after a call that may have changed any binding. */
void fips_traced_forget(struct fips_traced *traced);
void fips_traced_forget_textures(struct fips_traced *traced);
void fips_traced_forget_vertices(struct fips_traced *traced);

/* Hooks for specs/calls.txt. A target of 0 is each texture's own, and `first` may be FIPS_BOUND. */
void fips_trace_textures_bound(struct fips_traced *traced, int64_t first, GLenum target,
                               GLsizei count, const GLuint *names);
void fips_trace_images_bound(struct fips_traced *traced, GLsizei count, const GLuint *names);

/* The value is negative if the call gives an array. */
void fips_trace_integer_set(struct fips_traced *traced, int64_t program, GLint location,
                            GLint value);

GLuint fips_traced_texture(struct fips_traced *traced, GLuint unit,
                           const struct fips_texture_kind *kind);

/* Around getters of that unit's state. Their time counts as fips's. */
int64_t fips_traced_enter_unit(struct fips_traced *traced, GLuint unit);
void fips_traced_leave_unit(struct fips_traced *traced, int64_t begun);

/* Whether the texture is on a texture unit or an image unit now. */
bool fips_traced_may_be_bound(struct fips_traced *traced, GLuint texture);

/* NULL when out of memory. */
struct fips_ports *fips_traced_ports(struct fips_traced *traced, GLuint program);

/* The buffers of the bound vertex array that the GPU writes, ending with 0. */
const GLuint *fips_traced_vertex_buffers(struct fips_traced *traced);
