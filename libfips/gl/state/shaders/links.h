/* Each link of a GLSL program may make it another shader. `cpu_ns` is the time that the call took.
 */
#pragma once

#include "gl/state/shaders/sources.h"

/* Takes the identity over. NULL means that of the attached shader objects. */
void fips_program_linked(struct fips_gl_state *state, uint64_t cpu_ns, GLuint name,
                         struct fips_identity *identity);

/* The same from a binary, and straight from source. */
void fips_program_loaded(struct fips_gl_state *state, uint64_t cpu_ns, GLuint name,
                         const void *binary, GLsizei length);
void fips_program_built(struct fips_gl_state *state, uint64_t cpu_ns, GLuint name, GLenum type,
                        GLsizei count, const GLchar *const *strings);

/* Also for a query of the link status, which is where a threaded driver's link takes its time. */
void fips_count_link_time(struct fips_counts *counts, GLuint name, uint64_t cpu_ns);
