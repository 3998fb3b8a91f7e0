#include "gl/intercept/lists.h"

#include "gl/measure/hw_counters/yield.h"
#include "gl/state/api_counters/draws.h"
#include "gl/state/shaders/selection.h"

/* Tracks a glBegin or glEnd going into a list. False if it is not also run. */
static bool record_primitive(struct fips_context *context, bool begins)
{
    if (context->list_mode) {
        if (context->list_inside_begin == begins)
            context->group->lists_unbalanced = true;
        context->list_inside_begin = begins;
    }
    return context->list_mode != GL_COMPILE;
}

void fips_primitive_opening(const struct fips_call *call, GLenum mode)
{
    struct fips_context *context = call->context;
    if (!context->driver.is_compatibility || mode > GL_PATCHES ||
        !record_primitive(context, true) || context->primitive == FIPS_INSIDE_BEGIN)
        return;
    context->immediate = *call;
    fips_call_start(&context->immediate, FIPS_OP_SHADER, FIPS_CALL_PLAIN);
    context->part.counters.draws_immediate++;
    fips_count_unknown(context, mode);
    context->primitive = FIPS_INSIDE_BEGIN;
    fips_fast_path_close();
}

void fips_primitive_closed(struct fips_context *context)
{
    if (!context->driver.is_compatibility || !record_primitive(context, false))
        return;
    context->primitive = FIPS_OUTSIDE_BEGIN;
    /* Mesa holds the vertices back until some later call, which we may not be clocking. Any
     * glIsList sends them on. */
    if (context->timer.span.row && context->timer.method == FIPS_METHOD_SERIAL &&
        context->driver.IsList)
        context->driver.IsList(0);
    if (context->immediate.cell && context->immediate.cell->row)
        fips_call_stop(&context->immediate);
    context->immediate.cell = NULL;
}

void fips_list_opening(struct fips_context *context, GLuint list, GLenum mode)
{
    bool valid = context->driver.is_compatibility && list && !context->list_mode &&
                 (mode == GL_COMPILE || mode == GL_COMPILE_AND_EXECUTE) &&
                 context->primitive != FIPS_INSIDE_BEGIN;
    if (!valid)
        return;
    context->primitive = FIPS_OUTSIDE_BEGIN;
    fips_context_pause(context);
    fips_fast_path_close();
    context->list_mode = mode;
    context->list_inside_begin = false;
}

void fips_list_closed(struct fips_context *context)
{
    if (context->list_inside_begin)
        context->group->lists_unbalanced = true;
    if (context->primitive != FIPS_INSIDE_BEGIN)
        context->list_mode = 0;
}

void fips_list_calling(struct fips_call *call)
{
    struct fips_context *context = call->context;
    if (context->primitive == FIPS_INSIDE_BEGIN || context->list_mode == GL_COMPILE)
        return;
    /* We cannot see which names or targets a list's queries use when it runs. */
    if (context->group->lists_hold_queries && fips_context_may_ask(context)) {
        fips_timer_give_up_queries(context);
        fips_statistics_give_up(context);
    }
    fips_call_start(call, FIPS_OP_SHADER, FIPS_CALL_LIST);
    context->part.counters.draws_list++;
    fips_count_unknown(context, FIPS_NO_MODE);
}

void fips_list_called(struct fips_call *call)
{
    struct fips_context *context = call->context;
    fips_call_stop(call);
    if (context->list_mode == GL_COMPILE)
        return;
    if (context->group->lists_unbalanced) {
        context->primitive = FIPS_MAYBE_INSIDE_BEGIN;
        fips_fast_path_close();
    }
    fips_targets_forget_textures(&context->targets);
    if (context->group->lists_bind_programs) {
        fips_shader_lost_track(context);
        /* By the next draw, the program may have been relinked or deleted. */
        if (fips_context_may_ask(context))
            fips_shader_selected(context, false);
    }
}
