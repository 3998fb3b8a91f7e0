#include "gl/intercept/switches.h"

#include "gl/intercept/lists.h"
#include "gl/state/api_counters/draws.h"
#include "gl/state/shaders/arb_programs.h"
#include "gl/state/shaders/selection.h"

void fips_switch_set(struct fips_context *context, GLenum cap, bool on)
{
    if (cap == GL_VERTEX_PROGRAM_ARB || cap == GL_FRAGMENT_PROGRAM_ARB) {
        fips_arb_program_enabled(context, cap, on);
        return;
    }
    if (context->list_mode == GL_COMPILE)
        return;
    unsigned bit = cap == GL_PRIMITIVE_RESTART ? 1 : 2;
    context->restart_switches =
        on ? context->restart_switches | bit : context->restart_switches & ~bit;
    fips_draw_counts_set_restart(&context->draws, context->restart_switches);
}

void fips_attributes_popped(struct fips_context *context)
{
    fips_targets_forget_textures(&context->targets);
    if (context->shaders.uses_arb && fips_list_lets_bind(context))
        fips_shader_lost_track(context);
}
