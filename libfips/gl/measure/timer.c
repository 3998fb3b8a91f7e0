#include "gl/measure/timer.h"

#include "base/clock.h"
#include "base/util.h"
#include "gl/state/draws/state.h"
#include "records/renderers.h"
#include "runtime/messages.h"

enum {
    CLOCKED_SWITCH_PERIOD = 64,
    MOST_INTERVALS = 8, /* a frame's further flushes stay inside its last */
    PROBE_PERIOD = 64,
    LAST_SEARCH_FRAME = 16
};

static enum fips_method choose_method(const struct fips_driver *driver, enum fips_method wanted)
{
    if (wanted == FIPS_METHOD_SERIAL ||
        (wanted == FIPS_METHOD_AUTO && fips_renderer_has(driver->renderer, FIPS_QUIRK_SOFTWARE)))
        return FIPS_METHOD_SERIAL;
    /* A tiler's timestamp is that of its last tile on freedreno, and of the CPU on asahi. */
    if (wanted == FIPS_METHOD_AUTO && fips_renderer_has(driver->renderer, FIPS_QUIRK_TILER))
        return driver->elapsed_bits ? FIPS_METHOD_ELAPSED : FIPS_METHOD_SERIAL;
    /* Elapsed queries of neighbouring spans overlap on some drivers, and count that time twice. */
    if (driver->timestamp_bits && (wanted != FIPS_METHOD_ELAPSED || !driver->elapsed_bits))
        return FIPS_METHOD_TIMESTAMP;
    return driver->elapsed_bits ? FIPS_METHOD_ELAPSED : FIPS_METHOD_SERIAL;
}

static void find_software_source(struct fips_timer *timer)
{
    const char *renderer = timer->state->driver.renderer;
    struct fips_render_threads *threads =
        fips_recorder_setup(timer->state->recorder)->render_threads;
    timer->is_software = fips_renderer_has(renderer, FIPS_QUIRK_SOFTWARE);
    timer->is_immediate = fips_renderer_has(renderer, FIPS_QUIRK_IMMEDIATE);
    timer->drainer.state = timer->state;
    if (fips_renderer_has(renderer, FIPS_QUIRK_RENDER_THREADS)) {
        fips_recorder_lock(timer->state->recorder);
        fips_render_threads_find(threads);
        fips_recorder_unlock(timer->state->recorder);
        timer->drainer.threads = threads->count ? threads : NULL;
    }
    timer->drainer.threads_do_all =
        timer->drainer.threads && fips_renderer_has(renderer, FIPS_QUIRK_NO_LAYER);
    if (timer->drainer.threads)
        timer->software_source =
            timer->drainer.threads_do_all ? FIPS_GPU_BY_THREADS : FIPS_GPU_BY_SOME_THREADS;
    else if (fips_renderer_has(renderer, FIPS_QUIRK_NO_LAYER))
        timer->software_source = FIPS_GPU_INLINE;
}

static void find_driver_threads(struct fips_timer *timer)
{
    struct fips_recorder *recorder = timer->state->recorder;
    fips_recorder_lock(recorder);
    fips_driver_threads_find(fips_recorder_setup(recorder)->driver_threads);
    fips_recorder_unlock(recorder);
}

void fips_timer_init(struct fips_timer *timer, struct fips_gl_state *state,
                     struct fips_hw_counter_selection *selection, uint32_t serial)
{
    timer->state = timer->queries.state = state;
    timer->selection = selection;
    enum fips_method wanted = timer->state->settings->method;
    enum fips_method method = choose_method(&timer->state->driver, wanted);
    if (wanted != FIPS_METHOD_AUTO && method != wanted)
        FIPS_WARN_ONCE("the driver has no %s timer in this context; using %s",
                       fips_method_words[wanted], fips_method_words[method]);
    timer->timeline = timer->state->settings->timeline ? fips_timeline_create(serial) : NULL;
    /* An elapsed result does not say when its span ran. */
    if (timer->timeline && method == FIPS_METHOD_ELAPSED && timer->state->driver.timestamp_bits)
        method = FIPS_METHOD_TIMESTAMP;
    timer->method = method;
    timer->has_true_stamps =
        state->driver.timestamp_bits &&
        !fips_renderer_has(state->driver.renderer, FIPS_QUIRK_TILER | FIPS_QUIRK_SOFTWARE);
    timer->random = fips_now_ns();
    find_software_source(timer);
    fips_batches_init(&timer->batches, &timer->state->driver);
    timer->queries.disjoints_seen = timer->state->group->disjoints;
    timer->queries.disjoints_given = timer->state->group->disjoints_taken_from_program;
}

FIPS_EACH_FRAME void fips_timer_begin_frame(struct fips_timer *timer)
{
    /* A driver's threads name themselves, which on a busy machine they may do late. */
    uint32_t frame = timer->state->slicer.frame;
    if (frame <= LAST_SEARCH_FRAME && !(frame & (frame - 1)))
        (timer->is_software ? find_software_source : find_driver_threads)(timer);
    timer->drainer.is_current = false;
    timer->is_busy = timer->is_stamped;
    timer->intervals = 0;
    timer->switches = (uint32_t)fips_random(&timer->random);
    if (timer->state->epoch & FIPS_EPOCH_TIMED && !timer->hw_counters && !timer->span.row &&
        timer->selection->generation)
        timer->hw_counters =
            fips_hw_counters_create(timer->state, timer->selection, &timer->random);
    /* Counters take turns by timed frames. */
    if (timer->hw_counters)
        timer->state->slicer.plan.sought_spans = 0;
    fips_batches_begin_frame(&timer->batches, timer->state);
    timer->batches.isolates &= timer->method != FIPS_METHOD_SERIAL;
    if (timer->batches.isolates)
        timer->state->slicer.span_calls = FIPS_CALLS_PER_BATCH;
    timer->chains = !timer->batches.isolates && !timer->timeline && !timer->hw_counters &&
                    !timer->state->scope.site_tools && !timer->state->slicer.plan.clocked;
}

enum fips_gpu_source fips_timer_source(const struct fips_timer *timer)
{
    if (timer->method == FIPS_METHOD_SERIAL)
        return timer->software_source;
    return timer->has_true_stamps ? FIPS_GPU_BY_TIMESTAMPS : FIPS_GPU_UNKNOWN;
}

/* Takes the place of fips_timer_end_work after calls that only queue work. A threaded driver may
 * hold any call up for the GPU or the display, and the program would have had that wait in a later
 * one. */
FIPS_EACH_FRAME static uint64_t end_queuing(struct fips_timer *timer, int64_t begun)
{
    if (timer->method == FIPS_METHOD_SERIAL)
        return fips_timer_end_work(timer, begun);
    struct fips_lap lap = fips_thread_clock_lap(timer->clock, FIPS_IN_OWN_CALL);
    if (lap.wait_ns)
        fips_thread_clock_note_long_call(timer->clock, lap, 0);
    return (uint64_t)FIPS_MAX(timer->clock->time.fips_ns - begun, 0);
}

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
    struct fips_part_costs *costs = &timer->state->part.costs;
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
    timer->state->part.costs.drained_work_ns += work_ns;
    if (timer->is_software && timer->span.row)
        charge_split_pass(timer, work_ns);
    timer->drained = true;
    return work_ns;
}

/* A software renderer's timed frames are drained at both ends, so that their work is theirs alone.
 */
static bool is_drained_whole(const struct fips_timer *timer)
{
    return timer->method == FIPS_METHOD_SERIAL && timer->drainer.threads &&
           timer->state->epoch & FIPS_EPOCH_TIMED && fips_state_may_drain(timer->state);
}

FIPS_EACH_FRAME void fips_timer_begin_interval(struct fips_timer *timer)
{
    struct fips_part_costs *costs = &timer->state->part.costs;
    timer->is_busy = true;
    if (is_drained_whole(timer) && !timer->intervals++) {
        int64_t begun = fips_timer_begin_work(timer);
        costs->spill_ns += fips_drain(&timer->drainer, timer->clock, false);
        timer->drained = true;
        costs->spans_ns += fips_timer_end_work(timer, begun);
    } else if (timer->state->epoch & FIPS_EPOCH_RECORDED &&
               fips_timer_source(timer) == FIPS_GPU_BY_TIMESTAMPS) {
        int64_t begun = fips_timer_begin_work(timer);
        bool probes = !timer->intervals++ && timer->state->slicer.frame % PROBE_PERIOD == 1;
        timer->is_stamped =
            !timer->state->slicer.plan.is_bare &&
            fips_queries_begin_interval(&timer->queries, probes, timer->clock->now_ns);
        timer->state->part.lacks_gpu_time |= !timer->is_stamped;
        timer->batches.is_stamp_held = timer->is_stamped;
        end_queuing(timer, begun);
    }
}

FIPS_EACH_FRAME void fips_timer_flushing(struct fips_timer *timer, bool is_last)
{
    if (!fips_state_may_time(timer->state))
        return;
    timer->about_to_wait = true;
    fips_timer_pause(timer);
    if (is_last && timer->is_busy && !timer->drained && is_drained_whole(timer)) {
        int64_t begun = fips_timer_begin_work(timer);
        drain(timer);
        timer->state->part.costs.spans_ns += fips_timer_end_work(timer, begun);
    } else if (timer->is_stamped && (is_last || timer->intervals < MOST_INTERVALS)) {
        int64_t begun = fips_timer_begin_work(timer);
        bool had_compute = timer->batches.has_compute;
        if (had_compute)
            fips_batches_order(&timer->batches, timer->state);
        timer->state->part.lacks_gpu_time |=
            !fips_queries_end_interval(&timer->queries, timer->clock->now_ns);
        /* A fence, unlike a swap, may leave that timestamp waiting in its batch. */
        if (had_compute && !is_last)
            timer->state->driver.Flush();
        timer->is_busy = timer->is_stamped = false;
        end_queuing(timer, begun);
    }
    timer->about_to_wait = false;
}

void fips_timer_await_window(struct fips_timer *timer)
{
    const struct fips_driver *driver = &timer->state->driver;
    if (timer->is_software || !driver->Clear || !fips_state_may_drain(timer->state))
        return;
    timer->has_window = true;
    fips_timer_switch(timer, 0, 0, true);
    driver->Clear(0); /* changes no pixel, but needs the buffer */
    driver->Finish();
    fips_thread_clock_lap(timer->clock, FIPS_IN_SWAP);
}

void fips_timer_begin_dispatch(struct fips_timer *timer)
{
    if (timer->method == FIPS_METHOD_SERIAL)
        return;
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

static void add_share(void *part, uint32_t row, uint32_t calls, uint64_t ns)
{
    fips_cell_add(fips_part_cell(part, row),
                  &(struct fips_cell){.timed_calls = calls, .gpu_ns = ns});
}

/* Returns the GPU time of the span that ends. */
static uint64_t switch_serial(struct fips_timer *timer)
{
    struct fips_cell result = {.timed_calls = timer->span.calls};
    if (!fips_state_may_drain(timer->state)) {
        timer->drained &= !timer->span.row; /* which goes untimed */
    } else if (timer->span.row) {
        result.gpu_ns = timer->span.cpu_ns + drain(timer);
        if (timer->span.run &&
            !fips_bundles_settle(&timer->state->by_draw->bundles, timer->span.run, timer->span.row,
                                 result.gpu_ns, add_share, &timer->state->part))
            return result.gpu_ns;
        fips_cell_add(fips_part_cell(&timer->state->part, timer->span.row), &result);
        if (timer->span.site_row)
            fips_cell_add(fips_part_cell(&timer->state->part, timer->span.site_row), &result);
    } else if (!timer->drained) {
        drain(timer);
    }
    return result.gpu_ns;
}

/* Returns the GPU time of the span that ends, if that is known at once. */
static inline uint64_t switch_span(struct fips_timer *timer, uint32_t row, uint32_t site_row)
{
    uint64_t gpu_ns = 0;
    struct fips_span next = {.row = row, .site_row = site_row, .earliest_ns = timer->clock->now_ns};
    if (timer->method == FIPS_METHOD_SERIAL)
        gpu_ns = switch_serial(timer);
    else if (FIPS_UNLIKELY(timer->batches.isolates))
        fips_batches_switch(&timer->batches, &timer->queries, timer->method, &timer->span, &next);
    else
        fips_queries_switch(&timer->queries, timer->method, &timer->span, &next);
    timer->span = next;
    timer->state->part.costs.spans += row != 0;
    return gpu_ns;
}

__attribute__((noinline)) static void switch_on_timeline(struct fips_timer *timer, uint32_t row,
                                                         uint32_t site_row)
{
    struct fips_timeline *timeline = timer->timeline;
    uint32_t slot =
        timer->span.row ? fips_timeline_close_span(timeline, &timer->span) : FIPS_MAX_FRAME_SPANS;
    timer->span.slot = slot;
    uint64_t gpu_ns = switch_span(timer, row, site_row);
    if (gpu_ns && slot < timeline->count) {
        /* The serial method knows only that the work was over when its drain returned. */
        timeline->spans[slot].gpu_start_ns = timer->clock->now_ns - gpu_ns;
        timeline->spans[slot].gpu_ns = gpu_ns;
    }
    fips_thread_clock_lap(timer->clock, FIPS_IN_FIPS);
    timeline->opened_ns = timer->clock->now_ns;
}

static inline void switch_timer(struct fips_timer *timer, uint32_t row, uint32_t site_row)
{
    if (FIPS_UNLIKELY(timer->timeline))
        switch_on_timeline(timer, row, site_row);
    else
        switch_span(timer, row, site_row);
}

/* The hardware counters begin before a span's time does and end after it, so that they are no part
 * of it. But under serial they end before the drain, which then brings their results. */
__attribute__((noinline)) static void switch_with_hw_counters(struct fips_timer *timer,
                                                              uint32_t row, uint32_t site_row)
{
    struct fips_span ending = timer->span;
    bool is_serial = timer->method == FIPS_METHOD_SERIAL;
    if (ending.row) {
        size_t position = timer->queries.end;
        uint64_t gpu_ns = fips_part_cell(&timer->state->part, ending.row)->gpu_ns;
        if (is_serial)
            fips_hw_counters_stop_counting(timer->hw_counters);
        switch_timer(timer, 0, 0);
        if (!is_serial)
            fips_hw_counters_stop_counting(timer->hw_counters);
        gpu_ns = is_serial ? fips_part_cell(&timer->state->part, ending.row)->gpu_ns - gpu_ns : 0;
        if (fips_hw_counters_end_span(timer->hw_counters, &ending, gpu_ns,
                                      ending.query && timer->queries.end != position))
            fips_pending_at(&timer->queries, position)->has_sample = true;
    }
    if (row) {
        if (timer->batches.isolates && !is_serial)
            fips_batches_open(&timer->batches, timer->state);
        fips_hw_counters_begin_span(timer->hw_counters);
        switch_timer(timer, row, site_row);
    }
}

static __attribute__((noinline)) void switch_clocked(struct fips_timer *timer, uint32_t row,
                                                     uint32_t site_row)
{
    struct fips_part_costs *costs = &timer->state->part.costs;
    bool is_chained = timer->span.row && row && !timer->batches.isolates;
    int64_t begun = fips_timer_begin_work(timer);
    if (FIPS_UNLIKELY(timer->hw_counters))
        switch_with_hw_counters(timer, row, site_row);
    else
        switch_timer(timer, row, site_row);
    uint64_t ns = end_queuing(timer, begun);
    costs->spans_ns += ns;
    if (is_chained)
        timer->switch_ns =
            timer->switch_ns ? (3 * timer->switch_ns + FIPS_MIN(ns, 4 * timer->switch_ns)) / 4 : ns;
}

void fips_timer_switch(struct fips_timer *timer, uint32_t row, uint32_t site_row, bool clocked)
{
    if (!clocked && timer->chains && timer->switch_ns &&
        ++timer->switches % CLOCKED_SWITCH_PERIOD &&
        fips_queries_chain(&timer->queries, timer->method, &timer->span, row, site_row,
                           timer->clock->now_ns)) {
        timer->state->part.costs.spans_ns += timer->switch_ns;
        timer->state->part.costs.unclocked_ns += timer->switch_ns;
    } else {
        switch_clocked(timer, row, site_row);
    }
}

FIPS_EACH_FRAME void fips_timer_pause(struct fips_timer *timer)
{
    if (timer->span.row && fips_state_may_time(timer->state))
        fips_timer_switch(timer, 0, 0, true);
}

void fips_timer_give_up_elapsed(struct fips_timer *timer)
{
    if (timer->method != FIPS_METHOD_ELAPSED)
        return;
    fips_timer_pause(timer);
    if (timer->span.row)
        return;
    const struct fips_driver *driver = &timer->state->driver;
    timer->method = driver->timestamp_bits && !fips_renderer_has(driver->renderer, FIPS_QUIRK_TILER)
                        ? FIPS_METHOD_TIMESTAMP
                        : FIPS_METHOD_SERIAL;
    timer->drained = false;
}
