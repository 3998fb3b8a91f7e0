#include "gl/measure/timer.h"

#include "base/clock.h"
#include "base/util.h"
#include "model/renderers.h"
#include "runtime/messages.h"

enum {
    CLOCKED_DRAWS_PER_FRAME = 64,
    MAX_CLOCK_STRIDE = 32,
    CALIBRATION_ROUNDS = 5
};

static enum fips_method choose_method(const struct fips_driver *driver, enum fips_method wanted)
{
    if (wanted == FIPS_METHOD_SERIAL ||
        (wanted == FIPS_METHOD_AUTO && fips_renderer_is_software(driver->renderer)))
        return FIPS_METHOD_SERIAL;
    if (driver->timestamp_bits && (wanted == FIPS_METHOD_TIMESTAMP || !driver->elapsed_bits))
        return FIPS_METHOD_TIMESTAMP;
    return driver->elapsed_bits ? FIPS_METHOD_ELAPSED : FIPS_METHOD_SERIAL;
}

void fips_timer_init(struct fips_timer *timer, struct fips_gl_state *state,
                     struct fips_hw_counter_selection *selection, uint32_t serial)
{
    timer->state = timer->queries.state = state;
    timer->selection = selection;
    timer->clock_cost_ns = fips_recorder_setup(timer->state->recorder)->clock_cost_ns;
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
    timer->clock_stride = 1;
    timer->random = timer->last_clock_ns = fips_now_ns();
    timer->queries.disjoints_seen = timer->state->group->disjoints;
    timer->queries.disjoints_given = timer->state->group->disjoints_taken_from_program;
}

FIPS_EACH_FRAME void fips_timer_begin_frame(struct fips_timer *timer)
{
    /* A timeline needs the end of each span's last call, and any call may be the last. */
    uint64_t stride = timer->timeline ? 1 : timer->frame_draws / CLOCKED_DRAWS_PER_FRAME;
    timer->clock_stride = (uint32_t)FIPS_MIN(FIPS_MAX(stride, 1), MAX_CLOCK_STRIDE);
    timer->clock_countdown = FIPS_MIN(timer->clock_countdown, 2 * timer->clock_stride - 2);
    timer->frame_draws = 0;
    timer->drained = false;
    if (timer->state->epoch & FIPS_EPOCH_TIMED) {
        if (!timer->hw_counters && !timer->span.row && timer->selection->generation)
            timer->hw_counters =
                fips_hw_counters_create(timer->state, timer->selection, &timer->random);
        fips_timer_read_clock(timer);
    }
}

FIPS_EACH_FRAME uint64_t fips_timer_read_clock(struct fips_timer *timer)
{
    timer->state->part.clock_reads++;
    return timer->last_clock_ns = fips_now_ns();
}

unsigned fips_timer_restart_countdown(struct fips_timer *timer)
{
    if (timer->method == FIPS_METHOD_SERIAL || timer->clock_stride == 1)
        return 1;
    timer->clock_countdown = (uint32_t)fips_random(&timer->random) % (2 * timer->clock_stride - 1);
    return timer->clock_stride;
}

static uint64_t timed_finish(struct fips_timer *timer)
{
    uint64_t start_ns = fips_timer_read_clock(timer);
    timer->state->driver.Finish();
    return fips_timer_read_clock(timer) - start_ns;
}

static void calibrate(struct fips_timer *timer)
{
    timer->calibrated = true;
    timer->empty_finish_ns = UINT64_MAX;
    for (int i = 0; i < CALIBRATION_ROUNDS; i++) {
        uint64_t finish_ns = timed_finish(timer);
        timer->empty_finish_ns = FIPS_MIN(timer->empty_finish_ns, finish_ns);
    }
}

/* Drains the GPU. Returns how long its work took beyond an empty glFinish. That wait is not counted
 * as our cost: the program would have spent much of it later. */
static uint64_t drain(struct fips_timer *timer)
{
    uint64_t finish_ns = timed_finish(timer);
    if (!timer->calibrated)
        calibrate(timer);
    uint64_t work_ns = fips_minus_or_zero(finish_ns, timer->empty_finish_ns);
    timer->state->part.waited_ns += work_ns;
    timer->drained = true;
    return work_ns;
}

/* Returns the GPU time of the span that ends. */
static uint64_t switch_serial(struct fips_timer *timer)
{
    struct fips_cell result = {.timed_calls = timer->span.calls};
    if (timer->span.row) {
        result.gpu_ns = timer->span.cpu_ns + drain(timer);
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
    struct fips_span next = {.row = row, .site_row = site_row, .earliest_ns = timer->last_clock_ns};
    if (timer->method == FIPS_METHOD_SERIAL)
        gpu_ns = switch_serial(timer);
    else
        fips_queries_switch(&timer->queries, timer->method, &timer->span, &next);
    timer->span = next;
    timer->state->part.spans += row != 0;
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
        timeline->spans[slot].gpu_start_ns = timer->last_clock_ns - gpu_ns;
        timeline->spans[slot].gpu_ns = gpu_ns;
    }
    timeline->opened_ns = fips_timer_read_clock(timer);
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
        fips_hw_counters_begin_span(timer->hw_counters);
        switch_timer(timer, row, site_row);
    }
}

void fips_timer_switch(struct fips_timer *timer, uint32_t row, uint32_t site_row)
{
    if (FIPS_UNLIKELY(timer->hw_counters))
        switch_with_hw_counters(timer, row, site_row);
    else
        switch_timer(timer, row, site_row);
}

uint64_t fips_timer_switch_clocked(struct fips_timer *timer, uint32_t row, uint32_t site_row,
                                   unsigned stands_for)
{
    uint64_t waited_ns = timer->state->part.waited_ns, start_ns = fips_timer_read_clock(timer);
    fips_timer_switch(timer, row, site_row);
    uint64_t end_ns = fips_timer_read_clock(timer);
    waited_ns = timer->state->part.waited_ns - waited_ns;
    uint64_t cost_ns = fips_minus_or_zero(end_ns - start_ns, waited_ns + timer->clock_cost_ns);
    timer->state->part.timing_ns += cost_ns * stands_for;
    return end_ns;
}

FIPS_EACH_FRAME void fips_timer_pause(struct fips_timer *timer)
{
    if (timer->span.row && fips_state_may_time(timer->state))
        fips_timer_switch_clocked(timer, 0, 0, 1);
}

void fips_timer_give_up_elapsed(struct fips_timer *timer)
{
    if (timer->method != FIPS_METHOD_ELAPSED)
        return;
    fips_timer_pause(timer);
    if (timer->span.row)
        return;
    timer->method =
        timer->state->driver.timestamp_bits ? FIPS_METHOD_TIMESTAMP : FIPS_METHOD_SERIAL;
    timer->drained = false;
}
