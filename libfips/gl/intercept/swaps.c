#include "gl/intercept/swaps.h"

#include "gl/intercept/boundaries.h"
#include "gl/measure/filmstrip/helper.h"
#include "gl/state/scopes/passes.h"

/* Overdraw needs the window's true size. Asking can take a round trip, so only timed frames do. */
static void measure_window(struct fips_context *context)
{
    fips_timer_pause(&context->timer);
    int64_t begun = fips_timer_begin_work(&context->timer);
    struct fips_helper helper = {.driver = &context->state.driver};
    bool found = fips_helper_begin(&helper);
    fips_helper_end(&helper);
    fips_pass_set_window(&context->state, found ? helper.window.size.width : 0,
                         helper.window.size.height);
    fips_fast_path_follow(&context->state);
    context->state.counts.costs.spans_ns += fips_timer_end_work(&context->timer, begun);
}

FIPS_EACH_FRAME void fips_frame_swapping(struct fips_call *call)
{
    if (call->context && call->context->in_doubt)
        call->context = fips_context_adopt();
    struct fips_context *context = call->context;
    if (!context)
        return;
    if (context->experiments)
        fips_experiments_swapping(context->experiments);
    if (context->tracer.traced)
        fips_trace_swapping(context->tracer.traced);
    if (context->filmstrip && fips_state_may_time(&context->state)) {
        fips_context_flushing(context, true);
        fips_filmstrip_swapping(context->filmstrip);
    }
    if (context->timer.hw_counters && fips_state_may_time(&context->state) &&
        context->state.epoch & FIPS_EPOCH_TIMED)
        measure_window(context);
    fips_call_start(call, FIPS_OP_SWAP, FIPS_CALL_PLAIN);
}

FIPS_EACH_FRAME void fips_frame_swapped(struct fips_call *call, uintptr_t window, bool succeeded)
{
    struct fips_context *context = call->context;
    fips_call_stop(call);
    if (context && !call->cell)
        fips_thread_clock_lap(context->timer.clock, FIPS_IN_SWAP);
    if (context) {
        context->timer.drained = false; /* a swap has work of its own */
        context->timer.has_window = false;
    }
    if (!succeeded)
        return;
    if (!context) {
        if (fips_process.recorder)
            fips_recorder_end_frame(
                fips_process.recorder,
                &(struct fips_boundary){.end = FIPS_END_SWAP, .window = window});
        return;
    }
    fips_pass_check_window(&context->state);
    fips_fast_path_follow(&context->state);
    fips_frame_presented(context, FIPS_END_SWAP, window);
    /* A glBegin that failed needs no glEnd, and must not stop the timing for good. */
    if (context->state.primitive == FIPS_INSIDE_BEGIN)
        context->state.primitive = FIPS_MAYBE_INSIDE_BEGIN;
}

void fips_swap_interval_set(int interval)
{
    if (fips_process.recorder)
        fips_recorder_set_swap_interval(fips_process.recorder,
                                        interval < 0 ? -(uint32_t)interval : (uint32_t)interval);
}
