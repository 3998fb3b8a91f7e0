#include "gl/measure/timer.h"

#include "base/clock.h"
#include "base/util.h"
#include "records/renderers.h"
#include "runtime/messages.h"

enum {
    CLOCKED_SWITCH_PERIOD = 64,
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

void fips_timer_set_method(struct fips_timer *timer, enum fips_method method)
{
    timer->method = method;
    timer->timing = method == FIPS_METHOD_SERIAL ? &fips_timing_by_drains : &fips_timing_by_queries;
    timer->drained = false;
}

void fips_timer_init(struct fips_timer *timer, struct fips_gl_state *state,
                     struct fips_hw_counter_selection *selection, uint32_t context_number)
{
    timer->state = timer->queries.state = state;
    timer->selection = selection;
    enum fips_method wanted = timer->state->settings->method;
    enum fips_method method = choose_method(&timer->state->driver, wanted);
    if (wanted != FIPS_METHOD_AUTO && method != wanted)
        FIPS_WARN_ONCE("the driver has no %s timer in this context; using %s",
                       fips_method_words[wanted], fips_method_words[method]);
    timer->timeline =
        timer->state->settings->timeline ? fips_timeline_create(context_number) : NULL;
    /* An elapsed result does not say when its span ran. */
    if (timer->timeline && method == FIPS_METHOD_ELAPSED && timer->state->driver.timestamp_bits)
        method = FIPS_METHOD_TIMESTAMP;
    fips_timer_set_method(timer, method);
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
    if (timer->is_software && frame <= LAST_SEARCH_FRAME && !(frame & (frame - 1)) &&
        fips_sandbox_is_open(fips_recorder_setup(timer->state->recorder)->sandbox))
        find_software_source(timer);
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
    timer->batches.isolates &= !timer->timing->drains;
    if (timer->batches.isolates)
        timer->state->slicer.span_calls = FIPS_CALLS_PER_BATCH;
    timer->chains = !timer->batches.isolates && !timer->timeline && !timer->hw_counters &&
                    !timer->state->scope.site_tools && !timer->state->slicer.plan.clocked;
}

enum fips_gpu_source fips_timer_source(const struct fips_timer *timer)
{
    if (timer->timing->drains)
        return timer->software_source;
    return timer->has_true_stamps ? FIPS_GPU_BY_TIMESTAMPS : FIPS_GPU_UNKNOWN;
}

FIPS_EACH_FRAME void fips_timer_begin_interval(struct fips_timer *timer)
{
    timer->is_busy = true;
    timer->timing->begin_interval(timer);
}

FIPS_EACH_FRAME void fips_timer_flushing(struct fips_timer *timer, bool is_last)
{
    if (!fips_state_may_time(timer->state))
        return;
    timer->about_to_wait = true;
    fips_timer_pause(timer);
    timer->timing->end_interval(timer, is_last);
    timer->about_to_wait = false;
}

/* Returns the GPU time of the span that ends, if that is known at once. */
static inline uint64_t switch_span(struct fips_timer *timer, uint32_t row, uint32_t site_row)
{
    struct fips_span next = {.row = row, .site_row = site_row, .earliest_ns = timer->clock->now_ns};
    uint64_t gpu_ns = timer->timing->switch_span(timer, &next);
    timer->span = next;
    timer->state->counts.costs.spans += row != 0;
    return gpu_ns;
}

__attribute__((noinline)) static void switch_on_timeline(struct fips_timer *timer, uint32_t row,
                                                         uint32_t site_row)
{
    struct fips_timeline *timeline = timer->timeline;
    uint32_t timeline_index =
        timer->span.row ? fips_timeline_close_span(timeline, &timer->span) : FIPS_MAX_FRAME_SPANS;
    timer->span.timeline_index = timeline_index;
    uint64_t gpu_ns = switch_span(timer, row, site_row);
    if (gpu_ns && timeline_index < timeline->count) {
        /* The serial method knows only that the work was over when its drain returned. */
        timeline->spans[timeline_index].gpu_start_ns = timer->clock->now_ns - gpu_ns;
        timeline->spans[timeline_index].gpu_ns = gpu_ns;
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
    bool drains = timer->timing->drains;
    if (ending.row) {
        size_t position = timer->queries.end;
        uint64_t gpu_ns = fips_counts_cell(&timer->state->counts, ending.row)->gpu_ns;
        if (drains)
            fips_hw_counters_stop_counting(timer->hw_counters);
        switch_timer(timer, 0, 0);
        if (!drains)
            fips_hw_counters_stop_counting(timer->hw_counters);
        gpu_ns = drains ? fips_counts_cell(&timer->state->counts, ending.row)->gpu_ns - gpu_ns : 0;
        if (fips_hw_counters_end_span(timer->hw_counters, &ending, gpu_ns,
                                      ending.query && timer->queries.end != position))
            fips_pending_at(&timer->queries, position)->has_sample = true;
    }
    if (row) {
        if (timer->batches.isolates && !drains)
            fips_batches_open(&timer->batches, timer->state);
        fips_hw_counters_begin_span(timer->hw_counters);
        switch_timer(timer, row, site_row);
    }
}

static __attribute__((noinline)) void switch_clocked(struct fips_timer *timer, uint32_t row,
                                                     uint32_t site_row)
{
    struct fips_costs *costs = &timer->state->counts.costs;
    bool is_chained = timer->span.row && row && !timer->batches.isolates;
    int64_t begun = fips_timer_begin_work(timer);
    if (FIPS_UNLIKELY(timer->hw_counters))
        switch_with_hw_counters(timer, row, site_row);
    else
        switch_timer(timer, row, site_row);
    uint64_t ns = timer->timing->end_work(timer, begun);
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
        timer->state->counts.costs.spans_ns += timer->switch_ns;
        timer->state->counts.costs.unclocked_ns += timer->switch_ns;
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
    bool has_stamps =
        driver->timestamp_bits && !fips_renderer_has(driver->renderer, FIPS_QUIRK_TILER);
    fips_timer_set_method(timer, has_stamps ? FIPS_METHOD_TIMESTAMP : FIPS_METHOD_SERIAL);
}
