#include "gl/intercept/boundaries.h"

#include "gl/intercept/audit.h"

enum {
    MOST_NEW_SYNCS = 48 /* after more, it was no frame with many flushes: the swaps had stopped */
};

static void join_current_frame(struct fips_context *context)
{
    struct fips_plan plan;
    if (context->experiments)
        context->has_experiment = fips_experiments_begin_frame(context->experiments);
    context->state.epoch = fips_recorder_plan(context->state.recorder, &plan);
    fips_slicer_begin_frame(&context->state.slicer, &plan);
    fips_timer_begin_frame(&context->timer);
    fips_audit_follow(&plan);
    if (plan.trace || context->tracer.traced)
        fips_tracer_follow(&context->tracer, &plan);
}

/* With timestamps, the GPU's part is added when they come, since a swap may as well wait for
 * another window's work. Without them, the waits have to stand for it. */
static uint64_t take_window_work(struct fips_timer *timer, uintptr_t window)
{
    struct fips_thread_clock *clock = timer->clock;
    bool has_stamps = fips_timer_source(timer) == FIPS_GPU_BY_TIMESTAMPS;
    uint64_t ns = clock->active_ns + (has_stamps ? 0 : clock->waited_ns);
    clock->active_ns = clock->waited_ns = 0;
    timer->queries.window = fips_window_key(window);
    return ns;
}

FIPS_EACH_FRAME void fips_frame_end(struct fips_context *context, enum fips_frame_end end,
                                    uintptr_t window, enum fips_urgency urgency)
{
    struct fips_timer *timer = &context->timer;
    struct fips_boundary boundary = {
        end, window, context->swaps && context->syncs > context->usual_syncs, timer->clock};
    fips_context_flushing(context, true);
    if (end != FIPS_END_SWAP)
        fips_thread_clock_lap(timer->clock, FIPS_IN_PROGRAM);
    else
        boundary.work_ns = take_window_work(timer, window);
    fips_context_hand_over(context);
    if (urgency == FIPS_AT_ONCE)
        fips_context_collect(context, urgency);
    enum fips_outcome outcome = fips_recorder_end_frame(context->state.recorder, &boundary);
    context->state.counts.costs.frame_end_ns +=
        fips_thread_clock_lap(timer->clock, FIPS_IN_FIPS).run_ns;
    if (outcome == FIPS_FRAME_ENDED && context->filmstrip)
        fips_filmstrip_frame_ended(context->filmstrip, end);
    if (outcome != FIPS_FRAME_GOES_ON && !timer->span.row)
        join_current_frame(context);
    if (urgency != FIPS_AT_ONCE)
        fips_context_collect(context, urgency);
}

FIPS_EACH_FRAME void fips_frame_presented(struct fips_context *context, enum fips_frame_end end,
                                          uintptr_t window)
{
    context->swaps = true;
    context->usual_syncs = FIPS_MAX(FIPS_MIN(context->syncs, context->usual_syncs + MOST_NEW_SYNCS),
                                    context->usual_syncs - context->usual_syncs / 8);
    context->syncs = 0;
    fips_frame_end(context, end, window, FIPS_WHEN_DUE);
}

/* Counts a flush or a wait. Whether it may end a frame. */
static bool may_end_frame(struct fips_context *context)
{
    return !context->swaps || ++context->syncs > context->usual_syncs;
}

void fips_frame_synced(struct fips_context *context, enum fips_frame_end end)
{
    fips_context_flushing(context, false);
    if (may_end_frame(context))
        fips_frame_end(context, end, 0, FIPS_AT_ONCE);
    else if (context->timer.queries.first != context->timer.queries.end)
        fips_context_catch_up(context);
}

void fips_frame_flushing(struct fips_context *context)
{
    fips_context_flushing(context, !context->swaps);
    fips_thread_clock_lap(context->timer.clock, FIPS_IN_PROGRAM);
}

void fips_frame_flush_returned(struct fips_context *context)
{
    struct fips_lap lap = fips_thread_clock_lap(context->timer.clock, FIPS_IN_CALL);
    context->state.counts.costs.flush_ns += lap.run_ns + lap.wait_ns;
    if (fips_thread.audited)
        fips_audit_add_lap(lap);
}

void fips_frame_flushed(struct fips_context *context)
{
    fips_frame_flush_returned(context);
    context->state.counts.counters.flushes++;
    if (may_end_frame(context))
        fips_frame_end(context, FIPS_END_FLUSH, 0, FIPS_WHEN_DUE);
}

void fips_frame_fenced(struct fips_context *context)
{
    fips_frame_flush_returned(context);
    if (!context->swaps)
        fips_context_catch_up(context);
}

void fips_frame_waited(struct fips_context *context)
{
    if (!context->swaps)
        fips_context_catch_up(context);
    else if (may_end_frame(context))
        fips_frame_end(context, FIPS_END_FINISH, 0, FIPS_WHEN_DUE);
}

void fips_frame_follow(struct fips_context *context)
{
    if (!fips_state_may_ask(&context->state))
        return;
    if (context->state.epoch != fips_current_epoch() && fips_timer_may_close(&context->timer)) {
        fips_context_flushing(context, true);
        fips_context_hand_over(context);
        join_current_frame(context);
        fips_context_collect(context, FIPS_WHEN_DUE);
    }
    if (!(context->state.epoch & FIPS_EPOCH_BY_CLOCK))
        return;
    fips_thread_clock_lap(context->timer.clock, FIPS_IN_PROGRAM);
    if (fips_recorder_is_overdue(context->state.recorder, context->timer.clock->now_ns))
        fips_frame_end(context, FIPS_END_TIME, 0, FIPS_WHEN_DUE);
}
