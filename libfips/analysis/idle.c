#include "analysis/idle.h"

#include <math.h>

#include "base/clock.h"
#include "base/statistics.h"

enum {
    LEAST_AGREEING = 4
};
/* A program that sleeps for less draws at over 40 fps, which is not idling. */
static const uint64_t least_gap_ns = 25 * FIPS_MS;
/* A swap blocks for this long only while its window is hidden. */
static const uint64_t hidden_window_ns = 500 * FIPS_MS;
static const uint64_t most_lookahead_ns = 2 * FIPS_SECOND;
/* A timer wakes its thread up to 2 ms late on a busy machine. */
static const double tolerance_ns = 2e6, tolerance_share = 0.03;

/* A gap is a stall if it is shorter than `idle_ns`, and comes after so many frames with no idle
 * time. An event loop draws a few frames for one key, and then rightly waits; a lock or a timer
 * seldom waits for the user. */
static const struct {
    double idle_ns;
    uint64_t frames;
} stalls[FIPS_SLEEP_COUNT] = {[FIPS_SLEEP_EVENTS] = {200e6, 8},  [FIPS_SLEEP_UNKNOWN] = {500e6, 2},
                              [FIPS_SLEEP_TIMER] = {1e9, 2},     [FIPS_SLEEP_LOCK] = {2e9, 2},
                              [FIPS_SLEEP_DISK] = {INFINITY, 0}, [FIPS_SLEEP_STOPPED] = {500e6, 2}};

static uint64_t gap_of(const struct fips_frame *frame)
{
    uint64_t display_ns = frame->account[FIPS_PART_DISPLAY_WAIT];
    return frame->account[FIPS_PART_SLEEP] + (display_ns >= hidden_window_ns ? display_ns : 0);
}

static struct fips_beat beat_of(const struct fips_frame *frame)
{
    return (struct fips_beat){(double)(frame->duration_ns - frame->stopped_ns),
                              (double)gap_of(frame), (double)frame->gpu_ns};
}

static bool has_quiet_gap(const struct fips_catalog *catalog, const struct fips_frame *frame)
{
    uint64_t gap_ns = gap_of(frame), others_ns = 0;
    if (gap_ns < least_gap_ns || !frame->number || frame->end <= FIPS_END_TIME)
        return false;
    for (const struct fips_thread_work *it = frame->threads;
         it < frame->threads + frame->thread_count; it++)
        if (it->thread != frame->thread && catalog->threads[it->thread].kind == FIPS_THREAD_PROGRAM)
            others_ns += it->cpu_us * FIPS_US;
    /* An event loop waits for the user, whatever runs in the background. */
    return (others_ns < gap_ns / 2 || frame->slept_in == FIPS_SLEEP_EVENTS) &&
           gap_ns <= frame->duration_ns;
}

static bool most_agree(double *values, size_t count)
{
    double median = fips_median(values, count);
    size_t agreeing = 0;
    for (size_t i = 0; i < count; i++)
        agreeing += fabs(values[i] - median) <= tolerance_ns + tolerance_share * median;
    return agreeing >= LEAST_AGREEING && 2 * agreeing >= count;
}

/* A limiter evens out the times between swaps, or between its wakings if it sleeps before it draws.
 * Film on a 60 Hz display evens out only pairs of frames, and a fixed sleep only itself. */
static bool keeps_rhythm(const struct fips_beat *beats, size_t count)
{
    double series[4][2 * FIPS_RHYTHM_FRAMES];
    for (size_t i = 0; i + 1 < count; i++) {
        const struct fips_beat *own = &beats[i + 1], *last = &beats[i];
        series[0][i] = own->ns;
        series[1][i] = own->gap_ns + last->ns - last->gap_ns;
        series[2][i] = own->ns + last->ns;
        series[3][i] = own->gap_ns;
    }
    for (size_t i = 0; count > 1 && i < FIPS_COUNT(series); i++)
        if (most_agree(series[i], count - 1))
            return true;
    return false;
}

static size_t copy_beats_before(const struct fips_idle_finder *finder, struct fips_beat *beats)
{
    size_t count = FIPS_MIN(finder->frames, FIPS_RHYTHM_FRAMES);
    for (size_t i = 0; i < count; i++)
        beats[i] = finder->before[(finder->frames - count + i) % FIPS_RHYTHM_FRAMES];
    return count;
}

static struct fips_beat median_beat(const struct fips_beat *beats, size_t count)
{
    double values[3][2 * FIPS_RHYTHM_FRAMES + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        values[0][i] = beats[i].ns;
        values[1][i] = beats[i].gap_ns;
        values[2][i] = beats[i].gpu_ns;
    }
    count += !count;
    return (struct fips_beat){fips_median(values[0], count), fips_median(values[1], count),
                              fips_median(values[2], count)};
}

/* Takes the time from the part that has most, and then from the next. */
static void take_from_account(struct fips_frame *frame, uint64_t ns)
{
    for (int round = 0; ns && round < FIPS_PART_COUNT; round++) {
        uint64_t *largest = frame->account;
        for (int part = 1; part < FIPS_PART_COUNT; part++)
            largest = frame->account[part] > *largest ? &frame->account[part] : largest;
        uint64_t taken_ns = FIPS_MIN(ns, *largest);
        *largest -= taken_ns;
        ns -= taken_ns;
    }
}

/* Nothing says just how long the stop was, so the frame is cut to the usual length. A stop can fall
 * anywhere, and whatever was being clocked or timed then is void. */
static void remove_stop(struct fips_frame *frame, struct fips_beat usual)
{
    uint64_t usual_ns = (uint64_t)usual.ns, most_ns = usual_ns + least_gap_ns;
    frame->stopped_ns = frame->duration_ns - usual_ns;
    take_from_account(frame, frame->stopped_ns);
    frame->cost_ns = FIPS_MIN(frame->cost_ns, usual_ns);
    frame->preempted_ns = frame->early_wait_ns = 0;
    if (frame->gpu_ns > most_ns)
        frame->gpu_ns = (uint64_t)usual.gpu_ns;
    for (struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count; cell++) {
        if (cell->cpu_ns + cell->wait_ns > most_ns)
            cell->clocked_calls = cell->cpu_ns = cell->wait_ns = 0;
        if (cell->gpu_ns > most_ns)
            cell->timed_calls = cell->gpu_ns = 0;
    }
}

/* The GPU may still be drawing as the gap begins, and that is no idle time. */
static void remove_idle(struct fips_frame *frame, double ns)
{
    uint64_t *account = frame->account;
    uint64_t pending_ns = frame->method == FIPS_METHOD_SERIAL ? 0 : frame->gpu_ns;
    frame->idle_ns = FIPS_MIN((uint64_t)ns, fips_minus_or_zero(frame->duration_ns, pending_ns));
    uint64_t slept_ns = FIPS_MIN(frame->idle_ns, account[FIPS_PART_SLEEP]);
    account[FIPS_PART_SLEEP] -= slept_ns;
    account[FIPS_PART_DISPLAY_WAIT] -= frame->idle_ns - slept_ns;
}

/* Appends the frames after the queue's first. False unless they are all that is needed. */
static bool add_beats_after(const struct fips_frame_queue *queue, struct fips_beat *beats,
                            size_t *count)
{
    uint64_t ns = 0;
    for (size_t i = 1; i < FIPS_MIN(queue->count, 1 + FIPS_RHYTHM_FRAMES); i++) {
        const struct fips_frame *later = fips_frame_queue_at(queue, i);
        ns += later->duration_ns;
        if (later->end != FIPS_END_EXIT)
            beats[(*count)++] = beat_of(later);
    }
    return queue->count > FIPS_RHYTHM_FRAMES ||
           (queue->count > LEAST_AGREEING + 1 && ns >= most_lookahead_ns);
}

static bool has_new_shaders(const struct fips_frame_queue *queue)
{
    for (size_t i = 0; i < FIPS_MIN(queue->count, 2); i++) {
        const struct fips_frame *frame = fips_frame_queue_at(queue, i);
        if (frame->first_draws.ns || frame->counters.programs_linked)
            return true;
    }
    return false;
}

/* The idle time of the queue's first frame; negative if it takes later frames to tell. */
static double idle_ns_of(const struct fips_idle_finder *finder, bool is_last_chance)
{
    const struct fips_frame *frame = fips_frame_queue_at(&finder->queue, 0);
    struct fips_beat beats[2 * FIPS_RHYTHM_FRAMES + 1], own = beat_of(frame);
    bool is_active = finder->frames_since_idle >= stalls[frame->slept_in].frames;
    if (is_active && own.gap_ns < stalls[frame->slept_in].idle_ns)
        return 0;
    /* A long sleep before a new level is loading, unless it was seen to be a wait for input. */
    if (is_active && frame->slept_in != FIPS_SLEEP_EVENTS) {
        if (has_new_shaders(&finder->queue))
            return 0;
        if (finder->queue.count < 2 && !is_last_chance)
            return -1;
    }
    size_t count = copy_beats_before(finder, beats);
    if (!is_active) {
        beats[count++] = own;
        if (!add_beats_after(&finder->queue, beats, &count) && !is_last_chance)
            return -1;
    }
    double usual_ns = median_beat(beats, count).gap_ns;
    bool sleeps_long = usual_ns >= (double)least_gap_ns;
    if (is_active || (sleeps_long && keeps_rhythm(beats, count)))
        return own.gap_ns - usual_ns >= stalls[frame->slept_in].idle_ns ? own.gap_ns - usual_ns : 0;
    return own.gap_ns - (sleeps_long ? 0 : usual_ns);
}

bool fips_idle_find(struct fips_idle_finder *finder, const struct fips_catalog *catalog,
                    bool is_last_chance)
{
    const struct fips_frame *frame = fips_frame_queue_at(&finder->queue, 0);
    struct fips_frame *own;
    if (FIPS_UNLIKELY(frame->slept_in == FIPS_SLEEP_STOPPED) && frame->number) {
        struct fips_beat beats[FIPS_RHYTHM_FRAMES];
        struct fips_beat usual = median_beat(beats, copy_beats_before(finder, beats));
        if (finder->frames_since_idle < stalls[FIPS_SLEEP_STOPPED].frames)
            usual.ns = FIPS_MAX(usual.ns - usual.gap_ns, 0);
        if ((double)frame->duration_ns > usual.ns + (double)least_gap_ns &&
            (own = fips_frame_queue_edit(&finder->queue)))
            remove_stop(own, usual);
        frame = fips_frame_queue_at(&finder->queue, 0);
    }
    struct fips_beat beat = beat_of(frame);
    double idle_ns = !frame->stopped_ns && has_quiet_gap(catalog, frame)
                         ? idle_ns_of(finder, is_last_chance)
                         : 0;
    if (idle_ns < 0)
        return false;
    if (frame->number) {
        finder->before[finder->frames++ % FIPS_RHYTHM_FRAMES] = beat;
        finder->frames_since_idle = idle_ns > 0 ? 0 : finder->frames_since_idle + 1;
    }
    if (idle_ns > 0 && (own = fips_frame_queue_edit(&finder->queue)))
        remove_idle(own, idle_ns);
    return true;
}
