#include "gl/state/switches.h"

#include "gl/state/shaders/arb_programs.h"
#include "gl/state/shaders/roles.h"
#include "gl/state/shaders/selection.h"

void fips_switch_set(struct fips_gl_state *state, GLenum cap, bool on)
{
    if (cap == GL_VERTEX_PROGRAM_ARB || cap == GL_FRAGMENT_PROGRAM_ARB) {
        fips_arb_program_enabled(state, cap, on);
        return;
    }
    if (state->list_mode == GL_COMPILE || !fips_switch_matters(cap))
        return;
    unsigned bit = cap == GL_PRIMITIVE_RESTART ? 1 : 2;
    state->restart_switches = on ? state->restart_switches | bit : state->restart_switches & ~bit;
    fips_draw_counts_set_restart(&state->draws, state->restart_switches);
}

void fips_attributes_popped(struct fips_gl_state *state)
{
    fips_targets_forget_textures(&state->targets);
    fips_role_switches_forget(state);
    if (state->shaders.uses_arb && fips_list_lets_bind(state))
        fips_shader_lost_track(state);
}
