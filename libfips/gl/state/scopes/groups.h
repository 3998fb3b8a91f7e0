/* Debug groups, markers and the regions of fips.h, which share one stack per context. */
#pragma once

#include "gl/state/state.h"

static inline void fips_group_pushed(struct fips_gl_state *state, const char *text, GLsizei length,
                                     const char *file, int line)
{
    fips_groups_push(&state->scope.groups, state->recorder, text, length, file, line);
    state->key_changes |= FIPS_KEY_CHANGED;
}

static inline void fips_group_popped(struct fips_gl_state *state)
{
    fips_groups_pop(&state->scope.groups, state->recorder);
    state->key_changes |= FIPS_KEY_CHANGED;
}
