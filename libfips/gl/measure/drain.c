#include "gl/measure/drain.h"

#include "base/clock.h"

/* On llvmpipe a drain of one tiny draw takes 13 us beyond its busiest thread's 22 us, and on zink
 * 90 us. The caps keep real work out of these figures where no span is tiny. */
static const double most_latency_ns = 250e3, most_waking_ns = 30e3;
/* The other threads wake too, which takes cores from the program. */
static const double cost_per_waking = 1.5;
static const double kept_drains = 1 - 1.0 / 32;

/* Follows the low end of the samples: other programs only ever add to them. */
static void follow_least(double *least, double sample, double most)
{
    sample = FIPS_MIN(FIPS_MAX(sample, 1), most);
    *least += *least <= 0       ? sample
              : sample < *least ? (sample - *least) / 4
                                : FIPS_MIN(sample - *least, *least) / 64;
}

static uint64_t finish(struct fips_drainer *drainer, struct fips_thread_clock *clock,
                       enum fips_activity activity)
{
    drainer->state->driver.Finish();
    struct fips_lap lap = fips_thread_clock_lap(clock, activity);
    return lap.run_ns + lap.wait_ns;
}

static void calibrate(struct fips_drainer *drainer, struct fips_thread_clock *clock)
{
    enum {
        ROUNDS = 5
    };
    uint64_t least_ns = UINT64_MAX;
    for (int i = 0; i < ROUNDS; i++) {
        uint64_t ns = finish(drainer, clock, FIPS_IN_FIPS);
        least_ns = FIPS_MIN(least_ns, ns);
    }
    drainer->latency_ns = (double)least_ns;
    drainer->is_calibrated = true;
}

/* Over several frames, threads that take turns would pass for working side by side. */
static void note_undrained(struct fips_drainer *drainer, struct fips_render_work work)
{
    static const double kept = 1 - 1.0 / 8;
    if (!drainer->state->by_draw || !drainer->frame ||
        drainer->state->slicer.frame != drainer->frame + 2)
        return;
    drainer->undrained_frames = kept * drainer->undrained_frames + 1;
    drainer->undrained_busiest_ns = kept * drainer->undrained_busiest_ns + (double)work.busiest_ns;
    drainer->undrained_total_ns = kept * drainer->undrained_total_ns + (double)work.total_ns;
}

/* A small draw keeps one thread busy when it is timed alone, but in its frame runs beside others.
 * Returns the part of its time that it takes there. The more of the frame a span is, the less there
 * is to run beside. */
static double part_in_frame(const struct fips_drainer *drainer, double busiest_ns, double total_ns)
{
    if (drainer->undrained_busiest_ns <= 0 || busiest_ns <= 0)
        return 1;
    double width = drainer->undrained_total_ns / drainer->undrained_busiest_ns;
    double spread = FIPS_MIN(FIPS_MAX(total_ns / busiest_ns, 1) / width, 1);
    double size = busiest_ns * drainer->undrained_frames / drainer->undrained_busiest_ns;
    return spread + (1 - spread) * FIPS_MIN(size, 1);
}

/* Sets the cost, and returns the work. */
static double ask_threads(struct fips_drainer *drainer, double wall_ns, double *cost_ns)
{
    struct fips_costs *costs = &drainer->state->counts.costs;
    struct fips_render_work work = fips_render_threads_read(drainer->threads, &drainer->clocks);
    double busiest_ns = (double)work.busiest_ns, total_ns = (double)work.total_ns;
    if (!work.busiest_ns && drainer->threads_do_all) {
        *cost_ns = wall_ns;
        return 0;
    }
    /* Threads that share a core take turns. Work that began before the drain says nothing. */
    if (work.busiest_ns && wall_ns > busiest_ns) {
        follow_least(&drainer->latency_ns, wall_ns - (wall_ns >= total_ns ? total_ns : busiest_ns),
                     most_latency_ns);
        follow_least(&drainer->waking_ns, busiest_ns, most_waking_ns);
    }
    double waking_ns = FIPS_MIN(drainer->waking_ns, busiest_ns);
    double waited_ns = FIPS_MAX(wall_ns - drainer->latency_ns - waking_ns, 0);
    *cost_ns = FIPS_MIN(wall_ns, drainer->latency_ns) + cost_per_waking * waking_ns;
    costs->wakings_ns += (uint64_t)waking_ns;
    if (wall_ns > busiest_ns) {
        costs->drained_cpu_ns += (uint64_t)(busiest_ns - waking_ns);
        costs->drained_wall_ns += (uint64_t)waited_ns;
        drainer->waited_ns = drainer->waited_ns * kept_drains + waited_ns;
        drainer->worked_ns = drainer->worked_ns * kept_drains + busiest_ns - waking_ns;
    }
    double alone_ns = FIPS_MAX(drainer->threads_do_all ? 0 : waited_ns, busiest_ns - waking_ns);
    return alone_ns * part_in_frame(drainer, busiest_ns - waking_ns,
                                    total_ns - waking_ns * drainer->threads->count);
}

/* With nothing new to submit, zink's glFinish can return while the last frame is still drawn. Its
 * rest would then be charged to this frame's first span. */
static void queue_empty_work(const struct fips_driver *driver)
{
    GLuint query = 0;
    driver->GenQueries(1, &query);
    driver->QueryCounter(query, GL_TIMESTAMP);
    driver->DeleteQueries(1, &query);
}

uint64_t fips_drain(struct fips_drainer *drainer, struct fips_thread_clock *clock, bool is_free)
{
    if (drainer->threads && !drainer->is_current) {
        note_undrained(drainer, fips_render_threads_read(drainer->threads, &drainer->clocks));
        if (!drainer->threads_do_all && drainer->state->driver.timestamp_bits &&
            fips_state_may_time(drainer->state))
            queue_empty_work(&drainer->state->driver);
    }
    drainer->is_current = true;
    drainer->frame = drainer->state->slicer.frame;
    fips_thread_clock_lap(clock, FIPS_IN_FIPS);
    double wall_ns = (double)finish(drainer, clock, FIPS_IN_DRAIN), work_ns, cost_ns;
    if (drainer->threads) {
        work_ns = ask_threads(drainer, wall_ns, &cost_ns);
        cost_ns = is_free ? 0 : cost_ns;
    } else {
        if (!drainer->is_calibrated)
            calibrate(drainer, clock);
        cost_ns = FIPS_MIN(wall_ns, drainer->latency_ns);
        work_ns = wall_ns - cost_ns;
    }
    clock->time.drain_ns -= (int64_t)cost_ns;
    clock->time.fips_ns += (int64_t)cost_ns;
    drainer->state->counts.costs.drains++;
    return (uint64_t)work_ns;
}

static uint64_t other_threads_ns(void)
{
    return fips_minus_or_zero(fips_clock_ns(CLOCK_PROCESS_CPUTIME_ID),
                              fips_clock_ns(CLOCK_THREAD_CPUTIME_ID));
}

void fips_drainer_begin_dispatch(struct fips_drainer *drainer)
{
    drainer->is_dispatching = true;
    fips_render_threads_read(drainer->threads, &drainer->dispatch_clocks);
    drainer->others_ns = other_threads_ns();
}

uint64_t fips_drainer_end_dispatch(struct fips_drainer *drainer, uint64_t wait_ns)
{
    drainer->is_dispatching = false;
    /* It first waits for the draws whose results it reads. */
    struct fips_render_work drawing =
        fips_render_threads_read(drainer->threads, &drainer->dispatch_clocks);
    uint64_t most_ns = fips_minus_or_zero(wait_ns, drawing.busiest_ns);
    /* Other rows leave out waits for a core, so this does too, by the share that drains show. The
     * compute threads have no names to find them by, but are as many as the rasteriser's. */
    double cpu_share =
        drainer->waited_ns > drainer->worked_ns ? drainer->worked_ns / drainer->waited_ns : 1;
    uint64_t likely_ns =
        fips_minus_or_zero((uint64_t)(cpu_share * (double)wait_ns), drawing.busiest_ns);
    uint64_t least_ns =
        fips_minus_or_zero(other_threads_ns(), drainer->others_ns + drawing.total_ns) /
        drainer->threads->count;
    uint64_t compute_ns = FIPS_MIN(FIPS_MAX(likely_ns, least_ns), most_ns);
    drainer->state->counts.costs.compute_ns += compute_ns;
    return compute_ns;
}
