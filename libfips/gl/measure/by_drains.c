/* The serial method: times a span by its calls, and by the glFinish that follows them. */
#include "gl/measure/timer.h"

#include "gl/state/draws/state.h"

static bool may_have_queued(const struct fips_timer *timer)
{
    return !timer->is_immediate || timer->hw_counters ||
           (timer->span.row &&
            timer->state->slicer.catalog->rows[timer->span.row].op == FIPS_OP_CLEAR);
}

/* A drain splits a software renderer's pass, whose tiles then leave the cache and are read again.
 * No clock can tell that from the work, so the budget is charged an estimate. It was 5% of a frame
 * of one clear and one draw at 800x600. */
static void charge_split_pass(const struct fips_timer *timer, uint64_t work_ns)
{
    static const double pixel_ns = 0.2, most_share = 0.25;
    const struct fips_catalog *catalog = timer->state->slicer.catalog;
    struct fips_costs *costs = &timer->state->counts.costs;
    uint64_t ns =
        (uint64_t)FIPS_MIN(pixel_ns * fips_row_pixels(catalog, &catalog->rows[timer->span.row]),
                           most_share * (double)work_ns);
    costs->gpu_ns += ns;
    costs->spans_gpu_ns += ns;
}

static uint64_t drain(struct fips_timer *timer)
{
    uint64_t work_ns = may_have_queued(timer)
                           ? fips_drain(&timer->drainer, timer->clock, timer->about_to_wait)
                           : 0;
    timer->state->counts.costs.drained_work_ns += work_ns;
    if (timer->is_software && timer->span.row)
        charge_split_pass(timer, work_ns);
    timer->drained = true;
    return work_ns;
}

/* A software renderer's timed frames are drained at both ends, so that their work is theirs alone.
 */
static bool is_drained_whole(const struct fips_timer *timer)
{
    return timer->drainer.threads && timer->state->epoch & FIPS_EPOCH_TIMED &&
           fips_state_may_drain(timer->state);
}

FIPS_EACH_FRAME static void begin_interval(struct fips_timer *timer)
{
    struct fips_costs *costs = &timer->state->counts.costs;
    if (!is_drained_whole(timer) || timer->intervals++)
        return;
    int64_t begun = fips_timer_begin_work(timer);
    costs->spill_ns += fips_drain(&timer->drainer, timer->clock, false);
    timer->drained = true;
    costs->spans_ns += fips_timer_end_work(timer, begun);
}

FIPS_EACH_FRAME static void end_interval(struct fips_timer *timer, bool is_last)
{
    if (!is_last || !timer->is_busy || timer->drained || !is_drained_whole(timer))
        return;
    int64_t begun = fips_timer_begin_work(timer);
    drain(timer);
    timer->state->counts.costs.spans_ns += fips_timer_end_work(timer, begun);
}

static void await_window(struct fips_timer *timer)
{
    const struct fips_driver *driver = &timer->state->driver;
    if (timer->has_window || timer->is_software || !driver->Clear ||
        !fips_state_may_drain(timer->state))
        return;
    timer->has_window = true;
    fips_timer_switch(timer, 0, 0, true);
    driver->Clear(0); /* changes no pixel, but needs the buffer */
    driver->Finish();
    fips_thread_clock_lap(timer->clock, FIPS_IN_SWAP);
}

static void add_share(void *counts, uint32_t row, uint32_t calls, uint64_t ns)
{
    fips_cell_add(fips_counts_cell(counts, row),
                  &(struct fips_cell){.timed_calls = calls, .gpu_ns = ns});
}

static uint64_t switch_span(struct fips_timer *timer, struct fips_span *next)
{
    struct fips_cell result = {.timed_calls = timer->span.calls};
    if (!fips_state_may_drain(timer->state)) {
        timer->drained &= !timer->span.row; /* which goes untimed */
    } else if (timer->span.row) {
        result.gpu_ns = timer->span.cpu_ns + drain(timer);
        if (timer->span.bundle &&
            !fips_bundles_settle(&timer->state->by_draw->bundles, timer->span.bundle,
                                 timer->span.row, result.gpu_ns, add_share, &timer->state->counts))
            return result.gpu_ns;
        fips_cell_add(fips_counts_cell(&timer->state->counts, timer->span.row), &result);
        if (timer->span.site_row)
            fips_cell_add(fips_counts_cell(&timer->state->counts, timer->span.site_row), &result);
    } else if (!timer->drained) {
        drain(timer);
    }
    return result.gpu_ns;
}

static void take_over(struct fips_timer *timer)
{
    /* What is left of the last frame is booked as an interval begins. */
    if (!timer->is_busy)
        fips_timer_begin_interval(timer);
    timer->state->counts.costs.drained_work_ns += fips_drain(&timer->drainer, timer->clock, false);
}

static void hand_back(struct fips_timer *timer)
{
    struct fips_drainer *drainer = &timer->drainer;
    timer->drained = true;
    if (drainer->threads)
        timer->state->counts.costs.wakings_ns +=
            fips_render_threads_read(drainer->threads, &drainer->clocks).busiest_ns;
}

/* Mesa holds the vertices back until some later call, which we may not be clocking. Any glIsList
 * sends them on. */
static void end_primitive(struct fips_timer *timer)
{
    if (timer->span.row && timer->state->driver.IsList)
        timer->state->driver.IsList(0);
}

const struct fips_timing fips_timing_by_drains = {.drains = true,
                                                  .begin_interval = begin_interval,
                                                  .end_interval = end_interval,
                                                  .switch_span = switch_span,
                                                  .end_work = fips_timer_end_work,
                                                  .await_window = await_window,
                                                  .end_primitive = end_primitive,
                                                  .take_over = take_over,
                                                  .hand_back = hand_back};
