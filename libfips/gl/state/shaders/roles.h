/* What a shader is used for (enum fips_role), from a shadow of the few switches that tell. Only the
 * draws that leave the fast path are looked at: the first, and a sample of the timed ones. */
#pragma once

#include "gl/state/state.h"
#include "records/shaders.h"

/* These return true, as a `quick` hook in specs/calls.txt does when it has dealt with the call. */

static inline bool fips_role_mask_colour(struct fips_gl_state *state, bool writes)
{
    state->shaders.roles.masks_colour = !writes;
    return true;
}

static inline bool fips_role_mask_depth(struct fips_gl_state *state, bool writes)
{
    state->shaders.roles.masks_depth = !writes;
    return true;
}

static inline void fips_role_switch(struct fips_gl_state *state, GLenum cap, bool on)
{
    if (cap == GL_BLEND)
        state->shaders.roles.blends = on;
    else if (cap == GL_DEPTH_TEST)
        state->shaders.roles.tests_depth = on;
    else if (cap == GL_STENCIL_TEST)
        state->shaders.roles.tests_stencil = on;
}

/* After a call that may have changed them unseen, or a display list that only recorded changes. No
 * role is claimed until they are set again. */
static inline bool fips_role_switches_forget(struct fips_gl_state *state)
{
    struct fips_role_state *roles = &state->shaders.roles;
    roles->blends = roles->tests_depth = roles->masks_colour = false;
    return roles->may_be_stale = true;
}

/* Looks for a triangle or quad that covers the viewport. */
void fips_role_see_vertices(struct fips_gl_state *state, GLenum target, GLsizeiptr size,
                            const void *data);

/* Before a shader's first draw. */
void fips_role_meet_shader(struct fips_gl_state *state);

void fips_role_check(struct fips_gl_state *state, GLsizei vertices);

/* After a draw. `vertices` is 0 if it is not known, or if the draw has instances. */
static inline void fips_role_see_draw(struct fips_gl_state *state, GLsizei vertices)
{
    if (FIPS_UNLIKELY(--state->shaders.roles.skips < 0))
        fips_role_check(state, vertices);
}
