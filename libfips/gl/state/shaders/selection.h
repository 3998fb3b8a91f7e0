/* Decides which shader a draw runs: the program, else the pipeline, else ARB programs, else fixed
 * function. */
#pragma once

#include "gl/state/state.h"

uint32_t fips_shader_select(struct fips_gl_state *state, bool compute);

static inline uint32_t fips_shader_selected(struct fips_gl_state *state, bool compute)
{
    const struct fips_shader_state *shaders = &state->shaders;
    return shaders->draw && !shaders->unknown && !compute ? shaders->draw
                                                          : fips_shader_select(state, compute);
}

/* A display list or glPopAttrib may have changed the bindings. */
static inline void fips_shader_lost_track(struct fips_gl_state *state)
{
    state->shaders.unknown = true;
    fips_shader_reselect(state);
}
