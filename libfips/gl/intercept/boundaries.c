#include "gl/intercept/boundaries.h"

#include "gl/measure/filmstrip/filmstrip.h"
#include "gl/state/scopes/passes.h"
#include "preload/process.h"
#include "recorder/recorder.h"

static void join_current_frame(struct fips_context *context)
{
    context->epoch = fips_current_epoch();
    fips_timer_begin_frame(context);
}

FIPS_EACH_FRAME static void end_frame(struct fips_context *context, enum fips_frame_end end,
                                      enum fips_urgency urgency)
{
    fips_context_pause(context);
    uint64_t start_ns =
        end == FIPS_END_SWAP ? context->timer.last_clock_ns : fips_timer_read_clock(context);
    fips_context_hand_over(context);
    if (urgency == FIPS_AT_ONCE)
        fips_queries_collect(context, urgency);
    bool ended = fips_recorder_end_frame(fips_the_recorder, end);
    context->part.frame_end_ns +=
        fips_minus_or_zero(fips_timer_read_clock(context) - start_ns, context->part.timing_ns);
    if (ended && fips_settings.filmstrip)
        fips_filmstrip_frame_ended(context, end);
    if (ended && !context->timer.span.row)
        join_current_frame(context);
    if (urgency != FIPS_AT_ONCE)
        fips_queries_collect(context, urgency);
}

/* Overdraw needs the window's true size. Asking can take a round trip, so only timed frames do. */
static void follow_window(struct fips_context *context)
{
    if (!(context->epoch & FIPS_EPOCH_TIMED))
        return;
    fips_context_pause(context);
    uint64_t start_ns = fips_timer_read_clock(context);
    fips_pass_measure_window(context);
    context->part.timing_ns += fips_timer_read_clock(context) - start_ns;
}

FIPS_EACH_FRAME void fips_frame_swapping(struct fips_call *call)
{
    if (call->context && call->context->in_doubt)
        call->context = fips_context_adopt();
    if (!call->context)
        return;
    if (fips_settings.filmstrip && fips_context_may_time(call->context)) {
        fips_context_pause(call->context);
        fips_filmstrip_swapping(call->context);
    }
    if (call->context->timer.hw_counters && fips_context_may_time(call->context))
        follow_window(call->context);
    fips_call_start(call, FIPS_OP_SWAP, FIPS_CALL_PLAIN);
}

FIPS_EACH_FRAME void fips_frame_swapped(struct fips_call *call, bool succeeded)
{
    struct fips_context *context = call->context;
    fips_call_stop(call);
    if (context && !call->cell)
        fips_timer_read_clock(context);
    if (!succeeded)
        return;
    if (!context) {
        fips_recorder_end_frame(fips_the_recorder, FIPS_END_SWAP);
        return;
    }
    context->swaps = true;
    fips_pass_check_window(context);
    end_frame(context, FIPS_END_SWAP, FIPS_WHEN_DUE);
    /* A glBegin that failed needs no glEnd, and must not stop the timing for good. */
    if (context->primitive == FIPS_INSIDE_BEGIN)
        context->primitive = FIPS_MAYBE_INSIDE_BEGIN;
}

void fips_frame_marked(struct fips_context *context)
{
    context->swaps = true;
    end_frame(context, FIPS_END_MARKER, FIPS_WHEN_DUE);
}

void fips_frame_synced(struct fips_context *context, enum fips_frame_end end)
{
    fips_context_pause(context);
    if (!context->swaps || context->timer.queries.first != context->timer.queries.end)
        end_frame(context, end, FIPS_AT_ONCE);
}

void fips_frame_flushed(struct fips_context *context)
{
    context->part.counters.flushes++;
    if (!context->swaps)
        end_frame(context, FIPS_END_FLUSH, FIPS_WHEN_DUE);
}

void fips_frame_waited(struct fips_context *context)
{
    if (context->swaps)
        return;
    fips_context_hand_over(context);
    fips_queries_collect(context, FIPS_AT_ONCE);
}

void fips_frame_follow(struct fips_context *context)
{
    if (!fips_context_may_ask(context))
        return;
    if (context->epoch != fips_current_epoch()) {
        fips_context_pause(context);
        fips_context_hand_over(context);
        join_current_frame(context);
        fips_queries_collect(context, FIPS_WHEN_DUE);
    }
    if (context->epoch & FIPS_EPOCH_BY_CLOCK &&
        fips_recorder_is_overdue(fips_the_recorder, fips_timer_read_clock(context)))
        end_frame(context, FIPS_END_TIME, FIPS_WHEN_DUE);
}
