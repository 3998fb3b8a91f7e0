#include "gl/intercept/program_queries.h"

#include "gl/intercept/boundaries.h"
#include "gl/intercept/polls.h"
#include "runtime/messages.h"

/* False if there are no hardware counters, or if they cannot be stopped now. */
static bool stop_counters(struct fips_context *context)
{
    if (!context->timer.hw_counters || !fips_state_may_ask(&context->state))
        return false;
    fips_timer_pause(&context->timer);
    return !context->timer.span.row;
}

/* If the name is one of ours, deletes that query so that the program can have it. */
static void free_name(struct fips_context *context, GLuint name)
{
    struct fips_hw_counters *counters = context->timer.hw_counters;
    struct fips_queries *queries = &context->timer.queries;
    fips_state_assume_outside(&context->state);
    if (counters && name && fips_map_get(&counters->query_names, name) && stop_counters(context)) {
        fips_hw_counters_delete(counters, false, name);
        fips_map_remove(&counters->query_names, name);
    }
    if (!fips_map_get(&queries->names, name) || !fips_state_may_ask(&context->state))
        return;
    if (!fips_queries_remove_idle(queries, name)) {
        fips_timer_pause(&context->timer);
        fips_context_catch_up(context);
    }
    fips_queries_delete(queries, name);
}

/* The serial method cannot drain inside a counting query. With a drain just before it and another
 * after it, a query that holds one row is still timed. */
static void drain_ahead(struct fips_context *context)
{
    struct fips_gl_state *state = &context->state;
    struct fips_timer *timer = &context->timer;
    if (!timer->timing->drains || !fips_state_may_time(state) || !fips_state_may_drain(state))
        return;
    if (state->epoch != fips_current_epoch())
        fips_frame_follow(context);
    if (!timer->is_busy)
        fips_timer_begin_interval(timer);
    if (timer->span.row || (!timer->drained && fips_slicer_is_at_slice(&state->slicer)))
        fips_timer_switch(timer, 0, 0, true);
    state->slicer.is_held = true;
    fips_thread.open_epoch = 0;
}

void fips_query_starting(struct fips_context *context, GLenum target, GLuint name)
{
    fips_state_assume_outside(&context->state);
    if (context->state.list_mode)
        context->state.group->lists_hold_queries = true;
    if (target == GL_TIME_ELAPSED)
        fips_timer_give_up_elapsed(&context->timer);
    if (fips_counting_bit(target) && context->state.list_mode != GL_COMPILE) {
        if (context->timer.hw_counters && fips_statistic_bit(target))
            fips_timer_pause(&context->timer);
        drain_ahead(context);
        if (context->has_experiment)
            fips_experiments_query_starting(context->experiments);
        context->state.counting_queries |= fips_counting_bit(target);
    }
    free_name(context, name);
}

void fips_query_ending(struct fips_context *context, GLenum target, GLuint index)
{
    if (target == GL_TIME_ELAPSED || (context->timer.hw_counters && fips_statistic_bit(target)))
        fips_timer_pause(&context->timer);
    if (!index && context->state.list_mode != GL_COMPILE && fips_state_may_ask(&context->state))
        context->state.counting_queries &= ~fips_counting_bit(target);
}

void fips_query_reading(struct fips_call *call, GLuint name, GLenum what)
{
    free_name(call->context, name);
    if (what == GL_QUERY_RESULT) {
        fips_call_start(call, FIPS_OP_SYNC, FIPS_CALL_PLAIN);
    } else {
        fips_context_flushing(call->context, false); /* polling may flush */
        fips_poll_begin(call, name);
    }
}

void fips_queries_named(struct fips_context *context, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++)
        free_name(context, names[i]);
}

void fips_queries_in_list(struct fips_context *context)
{
    fips_context_give_up_queries(context);
    struct fips_hw_counters *counters = context->timer.hw_counters;
    if (!counters || !counters->query_names.count || !stop_counters(context))
        return;
    fips_hw_counters_delete(counters, false, 0);
    fips_map_clear(&counters->query_names, NULL);
    FIPS_WARN_ONCE("the program keeps queries in display lists; pipeline statistics end here");
}

void fips_vendors_give_up(struct fips_context *context)
{
    fips_state_assume_outside(&context->state);
    context->timer.selection->vendors_are_taken = true;
    if (stop_counters(context))
        fips_vendors_leave(context->timer.hw_counters);
}
