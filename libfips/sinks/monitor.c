/*
 * A period ends when a frame begins, so that clocks and counters are read on time. The frames'
 * results come later, and complete the period.
 */
#include "sinks/monitor.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "analysis/summary.h"
#include "base/clock.h"
#include "runtime/messages.h"
#include "system/files.h"

static const uint64_t cpu_reading_ns = 10 * FIPS_MS;

static struct fips_cpu_times read_cpu(uint64_t now_ns)
{
    struct rusage used;
    if (getrusage(RUSAGE_SELF, &used) != 0)
        return (struct fips_cpu_times){now_ns, NAN, NAN};
    return (struct fips_cpu_times){
        now_ns, (double)used.ru_utime.tv_sec + (double)used.ru_utime.tv_usec / 1e6,
        (double)used.ru_stime.tv_sec + (double)used.ru_stime.tv_usec / 1e6};
}

static double per_second(double amount, uint64_t ns)
{
    return ns ? amount * 1e9 / (double)ns : NAN;
}

/* NULL if there is none. */
static struct fips_period *open_period(struct fips_monitor *monitor)
{
    struct fips_periods *periods = monitor->periods;
    return periods->begun != periods->ended ? fips_period_at(periods, periods->ended) : NULL;
}

/* If the launcher is that far behind, a period grows longer: we wait for nobody. */
static bool has_room(struct fips_monitor *monitor)
{
    return monitor->periods->begun - monitor->periods->written < FIPS_PERIOD_RING;
}

static void begin_period(struct fips_monitor *monitor, struct fips_cpu_times cpu, bool follows_gap)
{
    *fips_period_at(monitor->periods, monitor->periods->begun) =
        (struct fips_period){.start_ns = cpu.at_ns,
                             .timed_percent = NAN,
                             .resident_bytes = NAN,
                             .follows_gap = follows_gap};
    monitor->periods->begun++;
    monitor->cpu_at_start = monitor->cpu_lately = cpu;
    monitor->frames = 0;
    monitor->is_held = false;
}

/* Fills in enough for a line, in case the process is killed before the results come. */
static void end_period(struct fips_monitor *monitor, struct fips_frame_start last,
                       struct fips_cpu_times cpu)
{
    struct fips_period *period = open_period(monitor);
    uint64_t wall_ns = cpu.at_ns - period->start_ns;
    period->frame = last.number;
    period->last_start_ns = last.ns;
    period->end_ns = cpu.at_ns;
    period->fps = per_second((double)monitor->frames, wall_ns);
    period->cpu_user_percent = 100 * per_second(cpu.user_s - monitor->cpu_at_start.user_s, wall_ns);
    period->cpu_system_percent =
        100 * per_second(cpu.system_s - monitor->cpu_at_start.system_s, wall_ns);
    monitor->periods->ended++;
}

/* After a pause or at exit: the frames stopped at some time since the last one began. */
static void end_period_late(struct fips_monitor *monitor, uint64_t now_ns)
{
    bool has_reading = monitor->cpu_lately.at_ns > monitor->cpu_at_start.at_ns;
    end_period(monitor, monitor->latest, has_reading ? monitor->cpu_lately : read_cpu(now_ns));
}

static void next_period(struct fips_monitor *monitor, struct fips_frame_start last,
                        struct fips_cpu_times cpu)
{
    end_period(monitor, last, cpu);
    begin_period(monitor, cpu, false);
    fips_monitor_output_update(&monitor->output);
}

/* The same estimate as a live table's. */
static double timed_gpu_ns(struct fips_monitor *monitor)
{
    struct fips_summary summary;
    bool known =
        fips_summary_init(&summary, &(struct fips_source){monitor->catalog, monitor->totals}, 1,
                          &(struct fips_view){0}) &&
        (summary.has_gpu || summary.gpu_calls == 0);
    fips_summary_free(&summary);
    double gpu_ms = summary.unmeasured_calls > 0 && summary.sums.gpu_frames ? summary.whole_gpu_ms
                                                                            : summary.gpu_ms;
    return known ? gpu_ms * 1e6 * (double)summary.sums.frames : NAN;
}

/* The oldest period that has ended and awaits results, or NULL. */
static struct fips_period *awaiting_period(struct fips_monitor *monitor)
{
    struct fips_periods *periods = monitor->periods;
    return periods->completed != periods->ended ? fips_period_at(periods, periods->completed)
                                                : NULL;
}

static void complete_period(struct fips_monitor *monitor)
{
    struct fips_period *period = awaiting_period(monitor);
    const struct fips_frame_totals *sums = &monitor->totals->sums;
    period->is_void = !sums->frames;
    if (sums->frames) {
        period->frame = sums->last_number;
        period->end_ns = monitor->totals_end_ns;
        period->start_ns = period->end_ns - sums->duration_ns;
        period->fps = per_second((double)sums->frames, sums->duration_ns);
        period->timed_percent = 100 * per_second(timed_gpu_ns(monitor) / 1e9, sums->duration_ns);
    }
    fips_totals_restart(monitor->totals);
    /* The launcher's record must not overtake its frames. */
    fips_writer_flush(monitor->output.capture);
    monitor->periods->completed++;
}

static double interval_ns(struct fips_monitor *monitor)
{
    return monitor->settings->interval_s ? fips_interval_s(monitor->settings) * 1e9 : 0x1p63;
}

static double ns_left(struct fips_monitor *monitor, uint64_t now_ns)
{
    return interval_ns(monitor) - (double)(now_ns - open_period(monitor)->start_ns);
}

static bool is_due(struct fips_monitor *monitor, uint64_t now_ns)
{
    if (monitor->settings->period)
        return monitor->frames >= monitor->settings->period;
    return ns_left(monitor, now_ns) <= 0;
}

/* Whether the frame that has just ended may have been ended by the clock. */
static bool may_be_loading(struct fips_monitor *monitor, uint64_t number, uint64_t now_ns)
{
    struct fips_recorder_state state = fips_recorder_state(monitor->recorder);
    return number <= FIPS_LOADING_FRAMES &&
           *fips_recorder_setup(monitor->recorder)->epoch & FIPS_EPOCH_BY_CLOCK &&
           !state.ends_at_swaps && !state.ends_at_markers &&
           fips_recorder_is_overdue(monitor->recorder, now_ns);
}

static void cut_periods(struct fips_monitor *monitor, uint64_t number, uint64_t now_ns)
{
    monitor->is_held = false;
    /* Numbers go back at a restart, which makes all frames so far into frame 0. */
    if (open_period(monitor) && number == 1 && monitor->latest.number > 0 &&
        !monitor->settings->start) {
        monitor->latest.number = 0;
        monitor->frames = 1;
    }
    if (open_period(monitor) && number != monitor->latest.number + 1 && has_room(monitor))
        end_period_late(monitor, now_ns);
    if (!open_period(monitor)) {
        begin_period(monitor, read_cpu(now_ns), true);
        fips_monitor_output_update(&monitor->output);
    } else if (is_due(monitor, now_ns) && has_room(monitor)) {
        monitor->is_held = may_be_loading(monitor, number, now_ns);
        if (!monitor->is_held)
            next_period(monitor, monitor->latest, read_cpu(now_ns));
    }
    if (monitor->is_held || now_ns - monitor->cpu_lately.at_ns >= cpu_reading_ns)
        monitor->cpu_lately = read_cpu(now_ns);
}

static void on_frame_begins(void *sink, uint64_t number, uint64_t now_ns)
{
    struct fips_monitor *monitor = sink;
    /* Frame 0 begins before we start. */
    if (monitor->periods) {
        int saved_errno = errno;
        cut_periods(monitor, number, now_ns);
        errno = saved_errno;
    }
    monitor->latest = (struct fips_frame_start){number, now_ns};
    monitor->frames++;
}

void fips_monitor_start(struct fips_monitor *monitor)
{
    monitor->totals = fips_pages_create(sizeof *monitor->totals);
    struct fips_periods *periods =
        monitor->totals ? fips_monitor_output_open(&monitor->output) : NULL;
    if (!periods) {
        fips_warn("out of memory; usage is not monitored");
        return;
    }
    const struct fips_catalog *catalog = monitor->catalog;
    bool is_recording = monitor->frames;
    periods->origin_ns = is_recording ? monitor->latest.ns : fips_now_ns();
    periods->pid = catalog->pid;
    periods->stream = monitor->output.capture->stream;
    snprintf(periods->renderer, sizeof periods->renderer, "%s",
             fips_catalog_string(catalog, catalog->renderer));
    monitor->periods = periods;
    if (is_recording) {
        begin_period(monitor, read_cpu(periods->origin_ns), true);
        monitor->frames = 1;
        fips_monitor_output_update(&monitor->output);
    }
}

/* Ends the open period if this frame shows, too late for cut_periods, that it was over. */
static void end_period_in_hindsight(struct fips_monitor *monitor, const struct fips_frame *frame)
{
    if (!open_period(monitor) || !has_room(monitor) || fips_frame_may_be_loading(frame))
        return;
    struct fips_frame_start last = {frame->number, frame->start_ns};
    if (monitor->is_held && frame->number + 1 == monitor->latest.number) {
        next_period(monitor, last, monitor->cpu_lately);
        monitor->frames = 1;
    } else if (frame->number == monitor->latest.number &&
               !fips_recorder_state(monitor->recorder).recording) {
        end_period(monitor, last, read_cpu(fips_now_ns()));
        fips_monitor_output_update(&monitor->output);
    }
}

static void take_frame(struct fips_monitor *monitor, const struct fips_frame *frame)
{
    uint32_t completed = monitor->periods->completed;
    /* These periods lost their last frame to a restart of the frame numbers. */
    for (const struct fips_period *period; (period = awaiting_period(monitor)) &&
                                           period->last_start_ns < frame->start_ns &&
                                           period->end_ns <= frame->start_ns;)
        complete_period(monitor);
    fips_totals_add(monitor->totals, 0, monitor->catalog, frame);
    monitor->totals_end_ns = frame->start_ns + frame->duration_ns;
    if (frame->end == FIPS_END_EXIT)
        return;
    end_period_in_hindsight(monitor, frame);
    const struct fips_period *period = awaiting_period(monitor);
    if (period && frame->start_ns >= period->last_start_ns && frame->number >= period->frame)
        complete_period(monitor);
    if (completed != monitor->periods->completed)
        fips_monitor_output_update(&monitor->output);
}

static void on_frame(void *sink, const struct fips_frame *frame)
{
    struct fips_monitor *monitor = sink;
    /* The work after the last frame is a frame only if there is no other. */
    if (!monitor->periods || (frame->end == FIPS_END_EXIT && monitor->has_frames))
        return;
    monitor->has_frames = true;
    int saved_errno = errno;
    take_frame(monitor, frame);
    errno = saved_errno;
}

static void on_restart(void *sink, bool keep)
{
    struct fips_monitor *monitor = sink;
    if (monitor->periods && keep)
        monitor->totals->sums.frames = 0; /* their time stays, as that of frame 0 */
    else if (monitor->periods)
        fips_totals_clear(monitor->totals);
}

static void on_stop(void *sink)
{
    struct fips_monitor *monitor = sink;
    if (!monitor->periods)
        return;
    if (open_period(monitor))
        end_period_late(monitor, fips_now_ns());
    /* A launcher comes too late for the last period, and often for the one before. */
    struct fips_path statm = {"/proc/self/statm"};
    double resident_bytes = fips_file_number(&statm, 1) * (double)sysconf(_SC_PAGESIZE);
    uint32_t ended = monitor->periods->ended;
    for (uint32_t back = 1; back <= FIPS_MIN(ended - monitor->periods->written, 2); back++)
        fips_period_at(monitor->periods, ended - back)->resident_bytes = resident_bytes;
    while (awaiting_period(monitor))
        complete_period(monitor);
    fips_monitor_output_close(&monitor->output);
    monitor->periods = NULL;
}

const struct fips_sink_calls fips_monitor_sink = {
    .frame_begins = on_frame_begins, .frame = on_frame, .restart = on_restart, .stop = on_stop};
