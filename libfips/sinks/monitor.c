/*
 * Periods are cut as frames begin, so that clocks and counters are read on time. The frames'
 * results come later, and complete them.
 */
#include "sinks/monitor.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "gl/intercept/thread.h"
#include "model/summary.h"
#include "preload/process.h"
#include "recorder/recorder.h"
#include "runtime/messages.h"
#include "sinks/monitor_output.h"
#include "sinks/period_sampler.h"
#include "sinks/writer.h"
#include "system/files.h"

/* As for live tables: the first frames that only the clock ends are usually a program loading. */
enum {
    LOADING_FRAMES = 30
};
static const uint64_t cpu_reading_ns = 10 * FIPS_MS;
static const double usual_frame_ns = 16e6;

/* A period ends with its sampler, whose length was fixed ahead: ending on the dot would give long
 * frames too small a chance. It may therefore miss the interval by these shares. */
static const double most_short = 1.0 / 16, most_over = 1.0 / 4;

struct cpu_times {
    uint64_t at_ns;
    double user_s, system_s;
};

struct frame_start {
    uint64_t number, ns;
};

static struct monitor {
    struct fips_periods *periods; /* NULL unless monitoring */
    struct fips_totals *totals;   /* of the oldest period that is not complete */
    uint64_t totals_end_ns;

    struct frame_start latest;
    struct cpu_times cpu_at_start, cpu_lately;
    uint64_t frames;  /* begun in the open period */
    bool was_certain; /* the sampler left the latest frame no chance of going untimed */
    bool is_held;     /* it was due when the latest frame began, but the program may be loading */
    double frame_ns;  /* the last period's mean */
    struct fips_period_sampler sampler;
} monitor;

static struct cpu_times read_cpu(uint64_t now_ns)
{
    struct rusage used;
    if (getrusage(RUSAGE_SELF, &used) != 0)
        return (struct cpu_times){now_ns, NAN, NAN};
    return (struct cpu_times){now_ns,
                              (double)used.ru_utime.tv_sec + (double)used.ru_utime.tv_usec / 1e6,
                              (double)used.ru_stime.tv_sec + (double)used.ru_stime.tv_usec / 1e6};
}

static double per_second(double amount, uint64_t ns)
{
    return ns ? amount * 1e9 / (double)ns : NAN;
}

/* NULL if there is none. */
static struct fips_period *open_period(void)
{
    struct fips_periods *periods = monitor.periods;
    return periods->begun != periods->ended ? fips_period_at(periods, periods->ended) : NULL;
}

/* If the launcher is that far behind, a period grows longer: we wait for nobody. */
static bool has_room(void)
{
    return monitor.periods->begun - monitor.periods->written < FIPS_PERIOD_RING;
}

static void begin_period(struct cpu_times cpu, bool follows_gap)
{
    *fips_period_at(monitor.periods, monitor.periods->begun) =
        (struct fips_period){.start_ns = cpu.at_ns,
                             .timed_percent = NAN,
                             .resident_bytes = NAN,
                             .follows_gap = follows_gap};
    monitor.periods->begun++;
    monitor.cpu_at_start = monitor.cpu_lately = cpu;
    monitor.frames = 0;
    monitor.is_held = false;
    monitor.sampler.frames_left = 0;
}

/* Fills in enough for a line, in case the process is killed before the results come. */
static void end_period(struct frame_start last, struct cpu_times cpu)
{
    struct fips_period *period = open_period();
    uint64_t wall_ns = cpu.at_ns - period->start_ns;
    period->frame = last.number;
    period->last_start_ns = last.ns;
    period->end_ns = cpu.at_ns;
    period->fps = per_second((double)monitor.frames, wall_ns);
    period->cpu_user_percent = 100 * per_second(cpu.user_s - monitor.cpu_at_start.user_s, wall_ns);
    period->cpu_system_percent =
        100 * per_second(cpu.system_s - monitor.cpu_at_start.system_s, wall_ns);
    monitor.periods->ended++;
}

/* The frames stopped at some time since they were last seen to begin. */
static void end_period_late(uint64_t now_ns)
{
    bool has_reading = monitor.cpu_lately.at_ns > monitor.cpu_at_start.at_ns;
    end_period(monitor.latest, has_reading ? monitor.cpu_lately : read_cpu(now_ns));
}

static void turn_period(struct frame_start last, struct cpu_times cpu)
{
    monitor.frame_ns =
        (double)(cpu.at_ns - open_period()->start_ns) / (double)FIPS_MAX(monitor.frames, 1);
    end_period(last, cpu);
    begin_period(cpu, false);
    fips_monitor_output_announce();
}

/* The same estimate as a live table's. */
static double timed_gpu_ns(void)
{
    struct fips_summary summary;
    bool known =
        fips_summary_init(&summary, &(struct fips_source){&fips_run->catalog, monitor.totals}, 1,
                          &(struct fips_view){0}) &&
        (summary.has_gpu || summary.gpu_calls == 0);
    fips_summary_free(&summary);
    return known ? summary.gpu_ms * 1e6 * (double)summary.sums.frames : NAN;
}

/* The oldest period that has ended and awaits results, or NULL. */
static struct fips_period *awaiting_period(void)
{
    struct fips_periods *periods = monitor.periods;
    return periods->completed != periods->ended ? fips_period_at(periods, periods->completed)
                                                : NULL;
}

static void complete_period(void)
{
    struct fips_period *period = awaiting_period();
    const struct fips_frame_totals *sums = &monitor.totals->sums;
    period->is_void = !sums->frames;
    if (sums->frames) {
        period->frame = sums->last_number;
        period->end_ns = monitor.totals_end_ns;
        period->start_ns = period->end_ns - sums->duration_ns;
        period->fps = per_second((double)sums->frames, sums->duration_ns);
        period->timed_percent = 100 * per_second(timed_gpu_ns() / 1e9, sums->duration_ns);
    }
    fips_totals_restart(monitor.totals);
    /* The launcher's record must not overtake its frames. */
    fips_writer_flush();
    monitor.periods->completed++;
}

static double interval_ns(void)
{
    return fips_settings.interval_s > 0 ? fips_settings.interval_s * 1e9 : 0x1p63;
}

static double ns_left(uint64_t now_ns)
{
    return interval_ns() - (double)(now_ns - open_period()->start_ns);
}

static bool is_due(uint64_t now_ns)
{
    if (fips_settings.period)
        return monitor.frames >= fips_settings.period;
    if (monitor.was_certain)
        return ns_left(now_ns) <= 0;
    return !monitor.sampler.frames_left && ns_left(now_ns) <= most_short * interval_ns();
}

static uint64_t forecast_frames_left(uint64_t now_ns)
{
    if (fips_settings.period)
        return fips_minus_or_zero(fips_settings.period, monitor.frames);
    double frame_ns = ((double)(now_ns - open_period()->start_ns) + monitor.frame_ns) /
                      (double)(monitor.frames + 1);
    return (uint64_t)(FIPS_MAX(ns_left(now_ns), 0) / FIPS_MAX(frame_ns, 1) + 0.999);
}

static struct fips_plan draw_lot(struct fips_plan plan, uint64_t number, uint64_t now_ns)
{
    struct fips_period_sampler *sampler = &monitor.sampler;
    monitor.was_certain = plan.one_in <= 1;
    /* An overdue period would have every frame timed. */
    if (!has_room())
        return plan;
    if (!sampler->frames_left)
        fips_period_sampler_begin(
            sampler, FIPS_MIN(forecast_frames_left(now_ns), fips_settings.end - number));
    if (!fips_settings.period && -ns_left(now_ns) > most_over * interval_ns())
        sampler->frames_left = 1;
    return fips_period_sampler_draw(sampler, plan);
}

/* Whether the frame that has just ended may have been ended by the clock. */
static bool may_be_loading(uint64_t number, uint64_t now_ns)
{
    struct fips_recorder_state state = fips_recorder_state(fips_the_recorder);
    return number <= LOADING_FRAMES && fips_current_epoch() & FIPS_EPOCH_BY_CLOCK &&
           !state.ends_at_swaps && !state.ends_at_markers &&
           fips_recorder_is_overdue(fips_the_recorder, now_ns);
}

static void cut_periods(uint64_t number, uint64_t now_ns)
{
    monitor.is_held = false;
    /* Numbers go back at a fold, which makes all frames so far into frame 0. */
    if (open_period() && number == 1 && monitor.latest.number > 0 && !fips_settings.start) {
        monitor.latest.number = 0;
        monitor.frames = 1;
        monitor.sampler.frames_left = 0;
    }
    if (open_period() && number != monitor.latest.number + 1 && has_room())
        end_period_late(now_ns);
    if (!open_period()) {
        begin_period(read_cpu(now_ns), true);
        fips_monitor_output_announce();
    } else if (is_due(now_ns) && has_room()) {
        monitor.is_held = may_be_loading(number, now_ns);
        if (!monitor.is_held)
            turn_period(monitor.latest, read_cpu(now_ns));
    }
    if (monitor.is_held || now_ns - monitor.cpu_lately.at_ns >= cpu_reading_ns)
        monitor.cpu_lately = read_cpu(now_ns);
}

struct fips_plan fips_monitor_frame_begins(struct fips_plan plan, uint64_t number, uint64_t now_ns)
{
    /* Frame 0 begins before we start. */
    if (monitor.periods) {
        int saved_errno = errno;
        cut_periods(number, now_ns);
        plan = draw_lot(plan, number, now_ns);
        errno = saved_errno;
    }
    monitor.latest = (struct frame_start){number, now_ns};
    monitor.frames++;
    return plan;
}

void fips_monitor_start(void)
{
    monitor.totals = fips_pages_create(sizeof *monitor.totals);
    if (!monitor.totals)
        fips_warn("out of memory; usage is not monitored");
    struct fips_periods *periods = monitor.totals ? fips_monitor_output_open() : NULL;
    if (!periods)
        return;
    const struct fips_catalog *catalog = &fips_run->catalog;
    bool is_recording = monitor.frames;
    periods->origin_ns = is_recording ? monitor.latest.ns : fips_now_ns();
    periods->pid = catalog->pid;
    periods->stream = fips_writer_stream();
    snprintf(periods->renderer, sizeof periods->renderer, "%s",
             fips_catalog_string(catalog, catalog->renderer));
    monitor.periods = periods;
    monitor.frame_ns = usual_frame_ns;
    monitor.sampler.random = fips_hash_word(periods->origin_ns, 1);
    if (is_recording) {
        begin_period(read_cpu(periods->origin_ns), true);
        monitor.frames = 1;
        monitor.was_certain = true;
        fips_monitor_output_announce();
    }
}

/* Ends that could not be known when the next frame began. */
static void end_period_in_hindsight(const struct fips_frame *frame)
{
    bool is_loading = frame->end == FIPS_END_TIME && frame->number < LOADING_FRAMES;
    if (!open_period() || !has_room() || is_loading)
        return;
    struct frame_start last = {frame->number, frame->start_ns};
    if (monitor.is_held && frame->number + 1 == monitor.latest.number) {
        turn_period(last, monitor.cpu_lately);
        monitor.frames = 1;
    } else if (frame->number == monitor.latest.number &&
               !fips_recorder_state(fips_the_recorder).recording) {
        end_period(last, read_cpu(fips_now_ns()));
        fips_monitor_output_announce();
    }
}

static void take_frame(const struct fips_frame *frame)
{
    uint32_t completed = monitor.periods->completed;
    /* A fold has taken the last frame of these. */
    for (const struct fips_period *period; (period = awaiting_period()) &&
                                           period->last_start_ns < frame->start_ns &&
                                           period->end_ns <= frame->start_ns;)
        complete_period();
    fips_totals_add(monitor.totals, &fips_run->catalog, frame);
    monitor.totals_end_ns = frame->start_ns + frame->duration_ns;
    if (frame->end == FIPS_END_EXIT)
        return;
    end_period_in_hindsight(frame);
    const struct fips_period *period = awaiting_period();
    if (period && frame->start_ns >= period->last_start_ns && frame->number >= period->frame)
        complete_period();
    if (completed != monitor.periods->completed)
        fips_monitor_output_announce();
}

void fips_monitor_frame(const struct fips_frame *frame)
{
    /* The work after the last frame is a frame only if there is no other. */
    if (!monitor.periods ||
        (frame->end == FIPS_END_EXIT && !fips_run->totals.sums.ends[FIPS_END_EXIT]))
        return;
    int saved_errno = errno;
    take_frame(frame);
    errno = saved_errno;
}

void fips_monitor_merge_startup(bool keep)
{
    if (monitor.periods)
        fips_totals_merge_startup(monitor.totals, keep);
}

void fips_monitor_stop(void)
{
    if (!monitor.periods)
        return;
    if (open_period())
        end_period_late(fips_now_ns());
    /* A launcher comes too late for the last period, and often for the one before. */
    struct fips_path statm = {"/proc/self/statm"};
    double resident_bytes = fips_file_number(&statm, 1) * (double)sysconf(_SC_PAGESIZE);
    uint32_t ended = monitor.periods->ended;
    for (uint32_t back = 1; back <= FIPS_MIN(ended - monitor.periods->written, 2); back++)
        fips_period_at(monitor.periods, ended - back)->resident_bytes = resident_bytes;
    while (awaiting_period())
        complete_period();
    fips_monitor_output_close();
    monitor.periods = NULL;
}

void fips_monitor_forget(void)
{
    fips_monitor_output_forget();
    monitor = (struct monitor){0};
}
