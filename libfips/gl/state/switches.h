/* The few glEnable switches that change what a draw means. */
#pragma once

#include "gl/state/state.h"

static inline bool fips_switch_matters(GLenum cap)
{
    /* The everyday switches have low numbers, and leave by the first test. */
    return cap >= GL_PRIMITIVE_RESTART_NV &&
           (cap == GL_VERTEX_PROGRAM_ARB || cap == GL_FRAGMENT_PROGRAM_ARB ||
            cap == GL_PRIMITIVE_RESTART || cap == GL_PRIMITIVE_RESTART_FIXED_INDEX);
}

void fips_switch_set(struct fips_gl_state *state, GLenum cap, bool on);
void fips_attributes_popped(struct fips_gl_state *state);
