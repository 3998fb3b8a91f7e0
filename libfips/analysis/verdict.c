#include "analysis/verdict.h"

#include "analysis/pacing.h"
#include "analysis/run.h"
#include "records/displays.h"
#include "records/renderers.h"

const char *const fips_limit_words[] = {"unknown", "gpu",     "program", "driver",
                                        "sleep",   "display", NULL};

/* Shares of the frame. A wait of `some` is more than a call's overhead, a `large` one is no
 * accident, and a part with `most` outweighs all others. A thread that never waits still gets only
 * `busy` where it shares its core. A GPU's timestamps, or a thread with a core to itself, read
 * `saturated`. */
static const double some = 0.1, large = 0.25, most = 0.6, busy = 0.85, saturated = 0.95;
/* No monitor is slower or faster. */
static const double longest_refresh_ms = 1000 / 47.0, shortest_refresh_ms = 1000 / 550.0;

enum {
    LEAST_IDLE_GAPS = 3 /* one or two are pauses in a program that otherwise runs */
};

const char *fips_bound_word(enum fips_limit limit)
{
    static const char *const words[] = {"unknown", "gpu", "cpu", "cpu", "cpu", "presentation"};
    return words[limit];
}

const char *fips_missing_evidence(const struct fips_summary *summary)
{
    if (summary->frame_end < FIPS_END_FLUSH)
        return "no frame ends were seen; mark them with FIPS_FRAME_END()";
    if (summary->steady_frames < FIPS_LEAST_SCENE_FRAMES)
        return "too few frames; run longer";
    if (!summary->has_account)
        return "this capture has no frame accounts; record it again";
    if (summary->account_ms[FIPS_PART_FIPS] > summary->frame_ms.mean / 2 ||
        summary->frame_ms.mean <= 0)
        return "fips itself took most of the time; time less";
    return NULL;
}

static bool is_software(const struct fips_summary *summary)
{
    return fips_renderer_has(summary->renderer, FIPS_QUIRK_SOFTWARE);
}

/* A software renderer shades vertices inside the draw call, which is the draw's work all the same.
 * In a Godot scene on llvmpipe, a call took 2.2 us and 24 ns a vertex. No call takes 50 us by
 * itself. */
static double vertex_work_ms(const struct fips_summary *summary)
{
    const double vertices_per_call = 100, most_call_ms = 0.05;
    const union fips_counters *counters = &summary->sums.counters;
    double frames = (double)FIPS_MAX(summary->steady_frames, 1),
           ms = FIPS_MAX(summary->draws_cpu_ms - (double)summary->sums.first_draws_ns / 1e6 /
                                                     (double)FIPS_MAX(summary->sums.frames, 1),
                         0),
           draws = (double)counters->draw_calls,
           vertices = (double)(counters->vertices + counters->indices);
    ms = FIPS_MAX(ms * vertices / (vertices + vertices_per_call * draws + 1),
                  ms - most_call_ms * draws / frames);
    return FIPS_MIN(ms, FIPS_MAX(summary->account_ms[FIPS_PART_DRIVER] -
                                     (double)summary->sums.compile_ns / 1e6 / frames,
                                 0));
}

struct fips_loads fips_loads_of(const struct fips_summary *summary)
{
    struct fips_loads loads = {
        .frame = summary->frame_ms.mean - summary->account_ms[FIPS_PART_FIPS],
        .gpu = summary->sums.gpu_frames ? summary->whole_gpu_ms
                                        : FIPS_MAX(summary->gpu_ms - summary->first_use_ms, 0)};
    double *parts = loads.parts;
    for (int part = 0; part < FIPS_PART_FIPS; part++)
        parts[part] = summary->account_ms[part];
    if (is_software(summary)) {
        double vertex_ms = vertex_work_ms(summary);
        parts[FIPS_PART_DRIVER] -= vertex_ms;
        parts[FIPS_PART_GPU_WAIT] += vertex_ms;
    }
    /* The serial method's GPU time includes the time in the calls. */
    if (summary->method == FIPS_METHOD_SERIAL)
        loads.gpu = FIPS_MAX(loads.gpu - parts[FIPS_PART_DRIVER],
                             FIPS_MIN(loads.gpu, parts[FIPS_PART_GPU_WAIT]));
    double handed_over_ms = 0;
    for (size_t i = summary->thread_count; i-- > 0;) {
        const struct fips_listed_thread *thread = &summary->threads[i];
        if (thread->role == FIPS_ROLE_RENDER_THREAD)
            loads.render = thread;
        else if (thread->role == FIPS_ROLE_PROGRAM_THREAD)
            loads.worker = thread;
        else if (fips_thread_takes_over_calls(&thread->catalog->threads[thread->id]))
            loads.driver = thread;
        handed_over_ms += loads.driver == thread ? fips_thread_busy_ms(thread) : 0;
        loads.workers += thread->role == FIPS_ROLE_PROGRAM_THREAD ? fips_thread_busy_ms(thread) : 0;
    }
    /* The GPU explains no more of a wait than it is busy for. Waits for the driver's threads can be
     * too short for the recorder to tell from that. */
    if (summary->sums.gpu_frames && summary->method != FIPS_METHOD_SERIAL) {
        double ms = FIPS_MAX(FIPS_MIN(parts[FIPS_PART_GPU_WAIT] - loads.gpu, handed_over_ms), 0);
        parts[FIPS_PART_GPU_WAIT] -= ms;
        parts[FIPS_PART_DRIVER] += ms;
    }
    return loads;
}

/* Whether the launcher mostly saw the render thread's sleep to be of that kind. */
static bool sleeps_in(const struct fips_summary *summary, enum fips_sleep sleep)
{
    const uint64_t *sleeps = summary->sums.sleeps;
    return 2 * sleeps[sleep] > summary->steady_frames - sleeps[FIPS_SLEEP_UNKNOWN];
}

/* Whether the program's other threads work for as long as the render thread sleeps. */
static bool may_wait_for_workers(const struct fips_summary *summary, const struct fips_loads *loads)
{
    double sleep_ms = loads->parts[FIPS_PART_SLEEP];
    return sleep_ms >= some * loads->frame && loads->workers >= most * sleep_ms &&
           !sleeps_in(summary, FIPS_SLEEP_EVENTS);
}

/* Timestamps also count the gaps in which a GPU starves, so without any wait they prove nothing. */
static bool gpu_never_rests(const struct fips_summary *summary, const struct fips_loads *loads)
{
    double wait_ms = loads->parts[FIPS_PART_GPU_WAIT] + loads->parts[FIPS_PART_DISPLAY_WAIT];
    return loads->gpu >= saturated * loads->frame &&
           (wait_ms >= FIPS_LEAST_SLACK_SHARE * loads->frame ||
            summary->method == FIPS_METHOD_SERIAL);
}

/* It may be the program's own code that keeps that thread from a core. */
static bool driver_thread_never_rests(const struct fips_loads *loads)
{
    return loads->driver && fips_thread_busy_ms(loads->driver) >= busy * loads->frame &&
           loads->driver->cpu_ms > loads->parts[FIPS_PART_PROGRAM];
}

/* The part of the wait for the display that may be one for the driver's thread. The account assumes
 * that this thread works beside the program's code, but it cannot if the calls come after that. */
static double doubtful_wait_ms(const struct fips_loads *loads)
{
    double ms = fips_thread_busy_ms(loads->driver) - loads->parts[FIPS_PART_DRIVER];
    return FIPS_MAX(FIPS_MIN(ms, loads->parts[FIPS_PART_DISPLAY_WAIT]), 0);
}

/*
 * What holds the frames to `period_ms`, if anything does. The surest sign is a wait that shrinks as
 * the work grows. But a wait for a busy thread does that too, and very steady work gives no sign,
 * so an even and usual rate counts as well. On hardware, nothing but the display makes a thread
 * wait long in GL while the GPU has no work. A software renderer also waits there for its copy.
 */
static enum fips_pacing_kind find_pacer(const struct fips_summary *summary,
                                        const struct fips_loads *loads,
                                        const struct fips_frame_times *times, double period_ms)
{
    const double *ms = loads->parts;
    bool is_even = fips_pacing_is_even(times, period_ms),
         is_usual = fips_pacing_is_usual(period_ms),
         gives_way = fips_limiter_is_evident(&summary->sums.limiter);
    bool waits_for_display =
        !is_software(summary) && ms[FIPS_PART_DISPLAY_WAIT] >= some * loads->frame;
    if (ms[FIPS_PART_SLEEP] > ms[FIPS_PART_DISPLAY_WAIT] && !waits_for_display &&
        ms[FIPS_PART_SLEEP] >= FIPS_LEAST_SLACK_SHARE / 3 * loads->frame) {
        bool worker_rests = fips_thread_busy_ms(loads->worker) < busy * loads->frame;
        is_usual &= gives_way ||
                    (ms[FIPS_PART_SLEEP] >= some * loads->frame &&
                     !fips_limiter_is_ruled_out(&summary->sums.limiter, summary->steady_frames));
        bool is_paced = gives_way || (is_usual && is_even);
        /* A sleep on a timer is seldom a poll, so only a thread that really runs all the time casts
         * doubt on it. */
        if (may_wait_for_workers(summary, loads) &&
            !(loads->worker->cpu_ms < busy * loads->frame && sleeps_in(summary, FIPS_SLEEP_TIMER)))
            is_paced = is_even &&
                       ((gives_way && fips_thread_busy_ms(loads->worker) < most * loads->frame) ||
                        (is_usual && (worker_rests || !sleeps_in(summary, FIPS_SLEEP_LOCK))));
        return is_paced ? FIPS_PACING_LIMITER : FIPS_PACING_NONE;
    }
    if (period_ms < shortest_refresh_ms || times->slack.count < times->all.count / 4)
        return FIPS_PACING_NONE;
    double sure_ms = ms[FIPS_PART_DISPLAY_WAIT] - doubtful_wait_ms(loads),
           likely_ms = fips_limiter_is_ruled_out(&summary->sums.limiter, summary->steady_frames)
                           ? sure_ms
                           : ms[FIPS_PART_DISPLAY_WAIT];
    bool is_paced =
        is_even && fips_is_refresh_period(period_ms) &&
        likely_ms >= (is_software(summary) ? some : FIPS_LEAST_SLACK_SHARE) * loads->frame;
    if (sure_ms >= some * loads->frame)
        is_paced |= is_software(summary) ? gives_way && is_even
                                         : gives_way || is_even || sure_ms >= large * loads->frame;
    return is_paced ? FIPS_PACING_VSYNC : FIPS_PACING_NONE;
}

static bool draws_on_demand(const struct fips_summary *summary, const struct fips_loads *loads)
{
    const struct fips_frame_totals *sums = &summary->sums;
    double active_ns = summary->frame_ms.mean * 1e6 * (double)summary->steady_frames;
    return (sums->idle_gaps >= LEAST_IDLE_GAPS &&
            (double)sums->idle_ns >= large * (active_ns + (double)sums->idle_ns)) ||
           (loads->parts[FIPS_PART_SLEEP] >= most * loads->frame &&
            sleeps_in(summary, FIPS_SLEEP_EVENTS));
}

static void conclude(struct fips_summary *summary, enum fips_limit limit, enum fips_reason reason,
                     const struct fips_listed_thread *thread)
{
    summary->limit = limit;
    summary->reason = reason;
    summary->limit_thread = thread ? *thread : (struct fips_listed_thread){0};
}

static void conclude_render_thread(struct fips_summary *summary, const struct fips_loads *loads)
{
    bool is_driver = loads->parts[FIPS_PART_DRIVER] > loads->parts[FIPS_PART_PROGRAM];
    /* Time in GL calls includes the waits for a threaded driver. */
    if (is_driver && loads->render && loads->driver &&
        loads->driver->cpu_ms > loads->render->cpu_ms)
        conclude(summary, FIPS_LIMIT_DRIVER, FIPS_REASON_THREAD, loads->driver);
    else
        conclude(summary, is_driver ? FIPS_LIMIT_DRIVER : FIPS_LIMIT_PROGRAM, FIPS_REASON_BUSY,
                 loads->render);
}

/* For a program that nothing paces. Its render thread's time shows what that is waiting for. */
static void judge_unpaced(struct fips_summary *summary, const struct fips_loads *loads)
{
    const double *ms = loads->parts, most_ms = most * loads->frame;
    double cpu_ms = ms[FIPS_PART_PROGRAM] + ms[FIPS_PART_DRIVER], wait_ms = ms[FIPS_PART_GPU_WAIT];
    bool worker_never_rests = fips_thread_busy_ms(loads->worker) >= busy * loads->frame;
    /* A driver that spins for a full queue, a little in each draw, looks like one that feeds the
     * GPU in many small batches. */
    bool may_spin = summary->method != FIPS_METHOD_SERIAL &&
                    loads->gpu >= saturated * loads->frame &&
                    ms[FIPS_PART_DRIVER] > ms[FIPS_PART_PROGRAM];
    if (may_wait_for_workers(summary, loads) &&
        (worker_never_rests || ms[FIPS_PART_SLEEP] >= FIPS_MAX(cpu_ms, wait_ms)))
        conclude(summary, FIPS_LIMIT_PROGRAM, FIPS_REASON_THREAD, loads->worker);
    else if (ms[FIPS_PART_SLEEP] >= most_ms)
        conclude(summary, FIPS_LIMIT_SLEEP, FIPS_REASON_WAITS, NULL);
    else if (ms[FIPS_PART_DISPLAY_WAIT] >= most_ms)
        conclude(summary, FIPS_LIMIT_DISPLAY, FIPS_REASON_WAITS, NULL);
    else if ((wait_ms >= most_ms && loads->gpu >= (1 - most) * loads->frame) ||
             (loads->gpu >= busy * loads->frame && wait_ms >= (1 - busy) * loads->frame))
        conclude(summary, FIPS_LIMIT_GPU, FIPS_REASON_BUSY, NULL);
    else if (may_spin)
        conclude(summary, FIPS_LIMIT_UNKNOWN, FIPS_REASON_SPINS, NULL);
    else if (cpu_ms >= most_ms)
        conclude_render_thread(summary, loads);
    else
        conclude(summary, FIPS_LIMIT_UNKNOWN, FIPS_REASON_TURNS, NULL);
}

/* For a paced program that misses most of its deadlines: the largest work is to blame. */
static void blame_largest_load(struct fips_summary *summary, const struct fips_loads *loads)
{
    double cpu_ms = loads->parts[FIPS_PART_PROGRAM] + loads->parts[FIPS_PART_DRIVER];
    double gpu_ms =
        FIPS_MAX(loads->gpu, is_software(summary) ? loads->parts[FIPS_PART_GPU_WAIT] : 0);
    double most_ms = FIPS_MAX(FIPS_MAX(cpu_ms, gpu_ms), fips_thread_busy_ms(loads->driver));
    if (fips_thread_busy_ms(loads->worker) > FIPS_MAX(most_ms, summary->pacing.period_ms) &&
        !sleeps_in(summary, FIPS_SLEEP_TIMER))
        conclude(summary, FIPS_LIMIT_PROGRAM, FIPS_REASON_THREAD, loads->worker);
    else if (gpu_ms >= most_ms)
        conclude(summary, FIPS_LIMIT_GPU, FIPS_REASON_BUSY, NULL);
    else if (cpu_ms >= most_ms)
        conclude_render_thread(summary, loads);
    else
        conclude(summary, FIPS_LIMIT_DRIVER, FIPS_REASON_THREAD, loads->driver);
}

bool fips_has_spinning_thread(const struct fips_summary *summary, const struct fips_loads *loads)
{
    return summary->reason != FIPS_REASON_THREAD &&
           fips_thread_busy_ms(loads->worker) >= saturated * loads->frame;
}

double fips_busiest_other_thread_ms(const struct fips_summary *summary,
                                    const struct fips_loads *loads)
{
    bool has_deadline = !fips_has_spinning_thread(summary, loads);
    return FIPS_MAX(fips_thread_busy_ms(loads->driver),
                    has_deadline ? fips_thread_busy_ms(loads->worker) : 0);
}

/* With vsync and two buffers, or a video's clock, a frame that is a little late waits a whole
 * period more. That shows in some frames of half the length, or in a rate lower than any monitor's
 * which the program has not asked for. */
static bool misses_every_other_deadline(const struct fips_summary *summary,
                                        const struct fips_loads *loads,
                                        const struct fips_frame_times *times, double period_ms)
{
    bool is_too_slow_for_vsync = summary->pacing.kind == FIPS_PACING_VSYNC &&
                                 period_ms > longest_refresh_ms &&
                                 summary->sums.swap_intervals == summary->steady_frames &&
                                 fips_is_refresh_period(period_ms / 2);
    double work_ms = FIPS_MAX(summary->busy_ms, loads->gpu);
    return (is_too_slow_for_vsync && work_ms > period_ms / 2) ||
           (fips_pacing_shows_half(times, period_ms) && work_ms > busy * period_ms / 2);
}

static struct fips_loads move_time(struct fips_summary *summary, enum fips_account_part from,
                                   enum fips_account_part to, double ms)
{
    summary->account_ms[from] -= ms;
    summary->account_ms[to] += ms;
    return fips_loads_of(summary);
}

/* Where the render thread sleeps and waits for a core between two readings of its clock, all reads
 * as sleep. The kernel's count shows how much of such time its waits hide. */
static double false_sleep_ms(const struct fips_summary *summary, const struct fips_loads *loads)
{
    const double *ms = summary->account_ms;
    double off_ms = ms[FIPS_PART_SLEEP] + ms[FIPS_PART_GPU_WAIT] + ms[FIPS_PART_DISPLAY_WAIT],
           hidden_ms = (loads->render ? loads->render->queued_ms : 0) -
                       (double)summary->sums.preempted_ns / 1e6 / (double)summary->steady_frames;
    return hidden_ms > 0 ? ms[FIPS_PART_SLEEP] * hidden_ms / FIPS_MAX(off_ms, hidden_ms) : 0;
}

void fips_verdict_find(struct fips_summary *summary, const struct fips_frame_times *times,
                       double target_fps)
{
    struct fips_pacing *pacing = &summary->pacing;
    if (fips_missing_evidence(summary))
        return;
    struct fips_loads loads = fips_loads_of(summary);
    loads = move_time(summary, FIPS_PART_SLEEP, FIPS_PART_PROGRAM, false_sleep_ms(summary, &loads));
    double period_ms = fips_pacing_period(times);
    bool is_saturated = gpu_never_rests(summary, &loads) || driver_thread_never_rests(&loads);
    if (period_ms > 0 && !is_saturated)
        pacing->kind = find_pacer(summary, &loads, times, period_ms);
    if (pacing->kind != FIPS_PACING_VSYNC)
        loads =
            move_time(summary, FIPS_PART_DISPLAY_WAIT, FIPS_PART_DRIVER, doubtful_wait_ms(&loads));

    if (pacing->kind) {
        conclude(summary, pacing->kind == FIPS_PACING_VSYNC ? FIPS_LIMIT_DISPLAY : FIPS_LIMIT_SLEEP,
                 FIPS_REASON_PACED, NULL);
        pacing->period_ms = pacing->own_period_ms =
            period_ms / (misses_every_other_deadline(summary, &loads, times, period_ms) ? 2 : 1);
    } else if (draws_on_demand(summary, &loads)) {
        pacing->kind = FIPS_PACING_EVENTS;
        conclude(summary, FIPS_LIMIT_SLEEP, FIPS_REASON_EVENTS, NULL);
    } else if (gpu_never_rests(summary, &loads)) {
        conclude(summary, FIPS_LIMIT_GPU, FIPS_REASON_BUSY, NULL);
    } else if (is_saturated) {
        conclude(summary, FIPS_LIMIT_DRIVER, FIPS_REASON_THREAD, loads.driver);
    } else {
        judge_unpaced(summary, &loads);
    }

    if (target_fps > 0)
        pacing->period_ms = 1000 / target_fps;
    if (pacing->period_ms > 0)
        fips_pacing_judge(pacing, times,
                          FIPS_MAX(FIPS_MIN(loads.gpu, loads.frame),
                                   fips_busiest_other_thread_ms(summary, &loads)));
    /* A target that a limiter or the display alone keeps from being met is no work's fault. */
    if (pacing->kind && fips_misses_its_rate(summary) &&
        pacing->spare_ms < some * pacing->period_ms)
        blame_largest_load(summary, &loads);
}
