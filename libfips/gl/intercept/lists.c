#include "gl/intercept/lists.h"

#include "gl/intercept/audit.h"
#include "gl/intercept/program_queries.h"
#include "gl/state/api_counters/draws.h"
#include "gl/state/shaders/roles.h"
#include "gl/state/shaders/selection.h"

/* Tracks a glBegin or glEnd going into a list. False if it is not also run. */
static bool record_primitive(struct fips_gl_state *state, bool begins)
{
    if (state->list_mode) {
        if (state->list_inside_begin == begins)
            state->group->lists_unbalanced = true;
        state->list_inside_begin = begins;
    }
    return state->list_mode != GL_COMPILE;
}

void fips_primitive_opening(const struct fips_call *call, GLenum mode)
{
    struct fips_context *context = call->context;
    struct fips_gl_state *state = &context->state;
    if (!state->driver.is_compatibility || mode > GL_PATCHES || !record_primitive(state, true) ||
        state->primitive == FIPS_INSIDE_BEGIN)
        return;
    context->immediate = *call;
    fips_call_start(&context->immediate, FIPS_OP_SHADER, FIPS_CALL_PLAIN);
    /* Either the whole primitive is clocked, or the calls in it are. */
    if (fips_thread.audits && !state->slicer.plan.lists_calls)
        fips_audit_suspend(true);
    else if (fips_thread.audits && !context->timer.span.row)
        context->immediate.clocked = false;
    state->counts.counters.draws_immediate++;
    fips_count_unknown(&state->draws, mode);
    fips_role_see_draw(state, 0);
    state->primitive = FIPS_INSIDE_BEGIN;
    fips_fast_path_close();
}

void fips_primitive_closed(struct fips_context *context)
{
    struct fips_gl_state *state = &context->state;
    if (!state->driver.is_compatibility || !record_primitive(state, false))
        return;
    state->primitive = FIPS_OUTSIDE_BEGIN;
    FIPS_TIMER_STEP(&context->timer, end_primitive);
    if (context->immediate.cell && context->immediate.cell->row)
        fips_call_stop(&context->immediate);
    context->immediate.cell = NULL;
    if (fips_current_epoch() & FIPS_EPOCH_AUDITED)
        fips_audit_suspend(false);
}

void fips_list_opening(struct fips_context *context, GLuint list, GLenum mode)
{
    struct fips_gl_state *state = &context->state;
    bool valid = state->driver.is_compatibility && list && !state->list_mode &&
                 (mode == GL_COMPILE || mode == GL_COMPILE_AND_EXECUTE) &&
                 state->primitive != FIPS_INSIDE_BEGIN;
    if (!valid)
        return;
    state->primitive = FIPS_OUTSIDE_BEGIN;
    fips_timer_pause(&context->timer);
    fips_fast_path_close();
    state->list_mode = mode;
    state->list_inside_begin = false;
}

void fips_list_closed(struct fips_gl_state *state)
{
    fips_role_switches_forget(state);
    if (state->list_inside_begin)
        state->group->lists_unbalanced = true;
    if (state->primitive != FIPS_INSIDE_BEGIN)
        state->list_mode = 0;
}

void fips_list_calling(struct fips_call *call)
{
    struct fips_context *context = call->context;
    struct fips_gl_state *state = &context->state;
    if (state->primitive == FIPS_INSIDE_BEGIN || state->list_mode == GL_COMPILE)
        return;
    if (state->group->lists_hold_queries && fips_state_may_ask(state))
        fips_queries_in_list(context);
    fips_call_start(call, FIPS_OP_SHADER, FIPS_CALL_LIST);
    state->counts.counters.draws_list++;
    fips_count_unknown(&state->draws, FIPS_NO_MODE);
}

void fips_list_called(struct fips_call *call)
{
    struct fips_context *context = call->context;
    struct fips_gl_state *state = &context->state;
    fips_call_stop(call);
    if (state->list_mode == GL_COMPILE)
        return;
    if (state->group->lists_unbalanced) {
        state->primitive = FIPS_MAYBE_INSIDE_BEGIN;
        fips_fast_path_close();
    }
    fips_targets_forget_textures(&state->targets);
    fips_role_switches_forget(state);
    fips_role_see_draw(state, 0);
    if (state->group->lists_bind_programs) {
        fips_shader_lost_track(state);
        /* By the next draw, the program may have been relinked or deleted. */
        if (fips_state_may_ask(state))
            fips_shader_selected(state, false);
    }
}
