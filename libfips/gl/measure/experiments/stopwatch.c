#include "gl/measure/experiments/stopwatch.h"

#include "base/clock.h"
#include "records/renderers.h"

void fips_stopwatch_start(struct fips_stopwatch *watch)
{
    fips_timer_pause(watch->timer);
    watch->begun = fips_timer_begin_work(watch->timer);
}

void fips_stopwatch_drain(struct fips_stopwatch *watch)
{
    struct fips_timer *timer = watch->timer;
    fips_thread_clock_lap(timer->clock, FIPS_IN_FIPS);
    FIPS_TIMER_STEP(timer, take_over);
    watch->is_drained = true;
    timer->state->counts.costs.stalls++;
}

void fips_stopwatch_settle(struct fips_stopwatch *watch)
{
    struct fips_timer *timer = watch->timer;
    if (!watch->is_drained)
        return;
    watch->is_drained = false;
    timer->state->driver.Finish();
    FIPS_TIMER_STEP(timer, hand_back);
}

uint64_t fips_stopwatch_stop(struct fips_stopwatch *watch)
{
    struct fips_timer *timer = watch->timer;
    uint64_t ns = fips_timer_end_work(timer, watch->begun);
    /* The schedule has a budget of its own, but --overhead is a limit on everything. */
    if (timer->state->settings->overhead_percent <= 0)
        timer->state->counts.costs.extra_ns += ns;
    return ns;
}

/* Queries do not see most of a software renderer's work, and a tiler's timestamps mislead. */
static bool takes_stamps(const struct fips_timer *timer)
{
    return !timer->timing->drains && timer->state->driver.timestamp_bits &&
           !fips_renderer_has(timer->state->driver.renderer, FIPS_QUIRK_TILER);
}

void fips_stopwatch_begin_lap(struct fips_stopwatch *watch, const struct fips_kit *kit)
{
    const struct fips_timer *timer = watch->timer;
    const struct fips_driver *driver = &timer->state->driver;
    driver->Finish();
    if (takes_stamps(timer)) {
        kit->GenQueries(2, watch->stamps);
        driver->QueryCounter(watch->stamps[0], GL_TIMESTAMP);
        return;
    }
    if (timer->drainer.threads)
        fips_render_threads_read(timer->drainer.threads, &watch->clocks);
    watch->cpu_ns = fips_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    watch->wall_ns = fips_now_ns();
}

static uint64_t end_stamped_lap(struct fips_stopwatch *watch, struct fips_kit *kit)
{
    const struct fips_driver *driver = kit->driver;
    driver->QueryCounter(watch->stamps[1], GL_TIMESTAMP);
    driver->Finish();
    uint64_t start_ns = fips_kit_take_result(kit, watch->stamps[0], true);
    return fips_timestamps_apart(start_ns, fips_kit_take_result(kit, watch->stamps[1], true),
                                 driver->timestamp_bits);
}

/* What a software renderer's threads leave is its vertex work. The wall's time for that includes
 * waits for a core, and the process's CPU time the program's other threads: the lesser is nearer.
 */
struct fips_work fips_stopwatch_end_lap(struct fips_stopwatch *watch, struct fips_kit *kit)
{
    const struct fips_timer *timer = watch->timer;
    const struct fips_drainer *drainer = &timer->drainer;
    if (takes_stamps(timer))
        return (struct fips_work){end_stamped_lap(watch, kit)};
    timer->state->driver.Finish();
    uint64_t wall_ns = fips_now_ns() - watch->wall_ns;
    struct fips_render_work threads = {0};
    if (drainer->threads)
        threads = fips_render_threads_read(drainer->threads, &watch->clocks);
    uint64_t serial_ns = fips_minus_or_zero(wall_ns, threads.busiest_ns);
    if (timer->is_software) {
        uint64_t cpu_ns = fips_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - watch->cpu_ns;
        serial_ns = FIPS_MIN(serial_ns, fips_minus_or_zero(cpu_ns, threads.total_ns));
    }
    uint64_t waking_ns = (uint64_t)drainer->waking_ns;
    return (struct fips_work){
        fips_minus_or_zero(serial_ns, (uint64_t)drainer->latency_ns),
        fips_minus_or_zero(threads.total_ns,
                           waking_ns * (drainer->threads ? drainer->threads->count : 0)),
        fips_minus_or_zero(threads.busiest_ns, waking_ns)};
}
