#include "gl/intercept/boundaries.h"

static void join_current_frame(struct fips_context *context)
{
    context->state.epoch = fips_current_epoch();
    fips_timer_begin_frame(&context->timer);
}

FIPS_EACH_FRAME void fips_frame_end(struct fips_context *context, enum fips_frame_end end,
                                    enum fips_urgency urgency)
{
    fips_timer_pause(&context->timer);
    uint64_t start_ns = end == FIPS_END_SWAP ? context->timer.last_clock_ns
                                             : fips_timer_read_clock(&context->timer);
    fips_context_hand_over(context);
    if (urgency == FIPS_AT_ONCE)
        fips_context_collect(context, urgency);
    bool ended = fips_recorder_end_frame(context->state.recorder, end);
    context->state.part.frame_end_ns += fips_minus_or_zero(
        fips_timer_read_clock(&context->timer) - start_ns, context->state.part.timing_ns);
    if (ended && context->filmstrip)
        fips_filmstrip_frame_ended(context->filmstrip, end);
    if (ended && !context->timer.span.row)
        join_current_frame(context);
    if (urgency != FIPS_AT_ONCE)
        fips_context_collect(context, urgency);
}

void fips_frame_marked(struct fips_context *context)
{
    context->swaps = true;
    fips_frame_end(context, FIPS_END_MARKER, FIPS_WHEN_DUE);
}

void fips_frame_synced(struct fips_context *context, enum fips_frame_end end)
{
    fips_timer_pause(&context->timer);
    if (!context->swaps || context->timer.queries.first != context->timer.queries.end)
        fips_frame_end(context, end, FIPS_AT_ONCE);
}

void fips_frame_flushed(struct fips_context *context)
{
    context->state.part.counters.flushes++;
    if (!context->swaps)
        fips_frame_end(context, FIPS_END_FLUSH, FIPS_WHEN_DUE);
}

void fips_frame_waited(struct fips_context *context)
{
    if (!context->swaps)
        fips_context_catch_up(context);
}

void fips_frame_follow(struct fips_context *context)
{
    if (!fips_state_may_ask(&context->state))
        return;
    if (context->state.epoch != fips_current_epoch()) {
        fips_timer_pause(&context->timer);
        fips_context_hand_over(context);
        join_current_frame(context);
        fips_context_collect(context, FIPS_WHEN_DUE);
    }
    if (context->state.epoch & FIPS_EPOCH_BY_CLOCK &&
        fips_recorder_is_overdue(context->state.recorder, fips_timer_read_clock(&context->timer)))
        fips_frame_end(context, FIPS_END_TIME, FIPS_WHEN_DUE);
}
