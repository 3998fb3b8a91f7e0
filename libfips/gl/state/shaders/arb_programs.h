/* Assembly programs (ARB_vertex_program, ARB_fragment_program). */
#pragma once

#include "gl/state/state.h"

void fips_arb_program_bound(struct fips_gl_state *state, GLenum target, GLuint name);
void fips_arb_program_enabled(struct fips_gl_state *state, GLenum target, bool on);
void fips_arb_programs_deleted(struct fips_gl_state *state, GLsizei count, const GLuint *names);

/* A name of 0 means the bound program. */
void fips_arb_program_loaded(struct fips_gl_state *state, uint64_t cpu_ns, GLenum target,
                             GLuint name, const void *source, GLsizei length);

/* Takes the enables and bindings from the driver. */
void fips_arb_programs_ask(struct fips_gl_state *state);

/* The shader that the enabled programs amount to, or 0. */
uint32_t fips_arb_shader(struct fips_gl_state *state);
