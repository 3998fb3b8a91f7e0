/* Times spans with the driver's timer queries, whose results collect.c reads later. */
#include "gl/measure/timer.h"

enum {
    MOST_INTERVALS = 8, /* a frame's further flushes stay inside its last */
    PROBE_PERIOD = 64
};

/* Our calls only queue work. A threaded driver may
 * hold any call up for the GPU or the display, and the program would have had that wait in a later
 * one. */
FIPS_EACH_FRAME static uint64_t end_queuing(struct fips_timer *timer, int64_t begun)
{
    struct fips_lap lap = fips_thread_clock_lap(timer->clock, FIPS_IN_OWN_CALL);
    if (lap.wait_ns)
        fips_thread_clock_note_long_call(timer->clock, lap, 0);
    return (uint64_t)FIPS_MAX(timer->clock->time.fips_ns - begun, 0);
}

FIPS_EACH_FRAME static void begin_interval(struct fips_timer *timer)
{
    if (!(timer->state->epoch & FIPS_EPOCH_RECORDED) || !timer->has_true_stamps)
        return;
    int64_t begun = fips_timer_begin_work(timer);
    bool probes = !timer->intervals++ && timer->state->slicer.frame % PROBE_PERIOD == 1;
    timer->is_stamped = !timer->state->slicer.plan.is_bare &&
                        fips_queries_begin_interval(&timer->queries, probes, timer->clock->now_ns);
    timer->state->counts.lacks_gpu_time |= !timer->is_stamped;
    timer->batches.is_stamp_held = timer->is_stamped;
    end_queuing(timer, begun);
}

FIPS_EACH_FRAME static void end_interval(struct fips_timer *timer, bool is_last)
{
    if (!timer->is_stamped || (!is_last && timer->intervals >= MOST_INTERVALS))
        return;
    int64_t begun = fips_timer_begin_work(timer);
    bool had_compute = timer->batches.has_compute;
    if (had_compute)
        fips_batches_order(&timer->batches, timer->state);
    timer->state->counts.lacks_gpu_time |=
        !fips_queries_end_interval(&timer->queries, timer->clock->now_ns);
    /* A fence, unlike a swap, may leave that timestamp waiting in its batch. */
    if (had_compute && !is_last)
        timer->state->driver.Flush();
    timer->is_busy = timer->is_stamped = false;
    end_queuing(timer, begun);
}

static uint64_t switch_span(struct fips_timer *timer, struct fips_span *next)
{
    if (FIPS_UNLIKELY(timer->batches.isolates))
        fips_batches_switch(&timer->batches, &timer->queries, timer->method, &timer->span, next);
    else
        fips_queries_switch(&timer->queries, timer->method, &timer->span, next);
    return 0;
}

static void begin_dispatch(struct fips_timer *timer)
{
    timer->batches.is_dispatching = timer->batches.isolates = true;
    timer->chains = false;
}

void fips_timer_end_dispatch(struct fips_timer *timer)
{
    struct fips_batches *batches = &timer->batches;
    if (!batches->is_dispatching)
        return;
    /* A draw that needs its results would submit it ahead of the frame's first timestamp. */
    if (timer->is_stamped && batches->is_stamp_held && fips_state_may_time(timer->state)) {
        int64_t begun = fips_timer_begin_work(timer);
        fips_batches_order(batches, timer->state);
        end_queuing(timer, begun);
    }
    batches->is_dispatching = false;
    batches->has_compute = true;
}

static void take_over(struct fips_timer *timer)
{
    fips_timer_flushing(timer, true);
    timer->state->driver.Finish();
    fips_thread_clock_lap(timer->clock, FIPS_IN_DRAIN);
}

const struct fips_timing fips_timing_by_queries = {.begin_interval = begin_interval,
                                                   .end_interval = end_interval,
                                                   .switch_span = switch_span,
                                                   .end_work = end_queuing,
                                                   .begin_dispatch = begin_dispatch,
                                                   .take_over = take_over};
