/* What a traced draw or dispatch reads and writes. */
#pragma once

#include "gl/measure/trace/traced.h"

/* Before the call, in its step. */
void fips_trace_shader(struct fips_traced *traced, uint32_t shader, bool is_dispatch);

/* The rest are hooks for specs/calls.txt. A dispatch's counts are 0 if it is indirect, and so are
 * its sizes unless the call gives them. */
void fips_trace_dispatch(struct fips_traced *traced, const GLuint counts[3], const GLuint sizes[3]);
void fips_trace_indirect(struct fips_traced *traced, GLenum target);

/* `buffer` has become a source of vertices or indices, or is 0 if that is not known. */
void fips_trace_vertices_set(struct fips_traced *traced, GLuint buffer);
