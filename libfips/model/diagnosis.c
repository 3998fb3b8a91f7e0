#include "model/diagnosis.h"

#include <float.h>
#include <inttypes.h>

const char *const fips_bound_words[] = {"unknown", "gpu", "cpu", "presentation", NULL};

static const double hitch_factor = 1.5, hitch_margin_ms = 2, catch_up_factor = 2.5,
                    least_cause_share = 0.1;
static const double busy_share = 0.8, blocked_share = 0.25, refresh_tolerance = 0.01;
enum {
    LEAST_FRAMES_FOR_VERDICT = 5
};

/* Means per frame. The serial method's drains count as waits. */
struct usual {
    double ms[FIPS_CAUSE_COUNT];
    double frames;
};

static void add_frame_times(struct usual *usual, const struct fips_frame_times *frames)
{
    for (int cause = 0; cause < FIPS_CAUSE_COUNT; cause++)
        usual->ms[cause] += (double)frames->cause_ns[cause] / 1e6;
    usual->ms[FIPS_CAUSE_WAIT] += (double)frames->drain_ns / 1e6;
    usual->frames += (double)frames->times.count;
}

static struct usual usual_of(const struct fips_source *sources, size_t source_count,
                             bool with_slowed)
{
    struct usual usual = {0};
    for (size_t i = 0; i < source_count; i++) {
        add_frame_times(&usual, &sources[i].totals->undisturbed);
        if (with_slowed)
            add_frame_times(&usual, &sources[i].totals->slowed);
    }
    for (int cause = 0; cause < FIPS_CAUSE_COUNT; cause++)
        usual.ms[cause] /= FIPS_MAX(usual.frames, 1);
    return usual;
}

/* Vsync makes frames even, at a rate that displays have or at half of the commonest. */
static bool keeps_refresh_rate(const struct fips_summary *summary)
{
    static const double rates_hz[] = {30, 60, 72, 75, 90, 120, 144, 165, 240};
    bool matches = false;
    for (size_t i = 0; i < FIPS_COUNT(rates_hz); i++) {
        double periods = summary->frame_ms.p50 * rates_hz[i] / 1000;
        matches |= periods > 1 - refresh_tolerance && periods < 1 + refresh_tolerance;
    }
    return matches && summary->frame_ms.p90 <= 1.1 * summary->frame_ms.p50;
}

/* Without frame 0, as the frame times are. */
static double steady_gpu_ms(const struct fips_summary *summary, double steady_frames)
{
    return (summary->gpu_ms - summary->startup_ms) * (double)summary->sums.frames /
           FIPS_MAX(steady_frames, 1);
}

static enum fips_bound find_bound(const struct fips_summary *summary, const struct usual *usual,
                                  double gpu_ms)
{
    double frame_ms = summary->frame_ms.mean, swap_ms = usual->ms[FIPS_CAUSE_SWAP];
    double blocked_ms = swap_ms + usual->ms[FIPS_CAUSE_WAIT] + usual->ms[FIPS_CAUSE_READBACK];
    if (!summary->has_gpu || summary->unmeasured_calls > 0.1 * summary->gpu_calls ||
        usual->frames < LEAST_FRAMES_FOR_VERDICT || summary->frame_end < FIPS_END_FLUSH)
        return FIPS_BOUND_UNKNOWN;
    if (gpu_ms >= busy_share * frame_ms)
        return FIPS_BOUND_GPU;
    if (blocked_ms <= blocked_share * frame_ms)
        return FIPS_BOUND_CPU;
    /* Time in the swap that the GPU's work cannot account for. */
    double spare_ms = FIPS_MIN(swap_ms, blocked_ms - gpu_ms);
    if (spare_ms >= blocked_share * frame_ms ||
        (swap_ms >= blocked_share * frame_ms && keeps_refresh_rate(summary)))
        return FIPS_BOUND_PRESENTATION;
    return FIPS_BOUND_UNKNOWN;
}

/* The cause is what grew most: a swap that always waits for the display explains no hitch. */
static struct fips_hitch explain(const struct fips_long_frame *frame, const struct usual *usual,
                                 bool discounted)
{
    struct fips_hitch hitch = {
        .frame = frame->number,
        .ms =
            (double)fips_minus_or_zero(frame->duration_ns, discounted ? frame->doubt_ns : 0) / 1e6};
    double most_growth = -DBL_MAX;
    for (int cause = 0; cause < FIPS_CAUSE_COUNT; cause++) {
        double ms = (double)(frame->cause_ns[cause] +
                             (cause == FIPS_CAUSE_WAIT && !discounted ? frame->drain_ns : 0)) /
                    1e6;
        if (ms >= least_cause_share * hitch.ms && ms - usual->ms[cause] > most_growth) {
            most_growth = ms - usual->ms[cause];
            hitch.cause = cause;
            hitch.cause_ms = ms;
        }
    }
    const struct fips_blame *blame =
        hitch.cause == FIPS_CAUSE_COMPILE ? &frame->links : &frame->first_draws;
    hitch.has_program =
        (hitch.cause == FIPS_CAUSE_COMPILE || hitch.cause == FIPS_CAUSE_FIRST_DRAW) &&
        (double)blame->worst_ns / 1e6 >= hitch.cause_ms / 2;
    if (hitch.has_program) {
        hitch.program = blame->program;
        hitch.cause_ms = (double)blame->worst_ns / 1e6;
    }
    /* Other threads' calls overlap the frame, and can add up to more than it. */
    hitch.cause_ms = FIPS_MIN(hitch.cause_ms, hitch.ms);
    return hitch;
}

static void keep_if_among_worst(struct fips_summary *summary, const struct fips_hitch *hitch)
{
    size_t at = summary->hitch_count;
    for (; at > 0 && summary->hitches[at - 1].ms < hitch->ms; at--)
        if (at < FIPS_WORST_FRAMES)
            summary->hitches[at] = summary->hitches[at - 1];
    if (at < FIPS_WORST_FRAMES)
        summary->hitches[at] = *hitch;
    summary->hitch_count = FIPS_MIN(summary->hitch_count + 1, FIPS_WORST_FRAMES);
}

/* Among undisturbed frames, a slowed one counts only for what timing cannot have added. */
static void find_hitches(struct fips_summary *summary, const struct fips_source *source,
                         const struct fips_frame_times *frames, bool discounted)
{
    struct usual usual = usual_of(source, 1, summary->frames_slowed);
    double median_ms =
        fips_histogram_percentile(summary->frames_slowed ? &source->totals->slowed.times
                                                         : &source->totals->undisturbed.times,
                                  0.5) /
        1e6;
    for (const struct fips_long_frame *frame = frames->worst;
         frame < frames->worst + FIPS_WORST_FRAMES; frame++) {
        struct fips_hitch hitch = explain(frame, &usual, discounted);
        hitch.pid = source->catalog->pid;
        /* What queries cost the GPU comes back to the program as a longer wait. */
        bool may_be_ours = discounted && summary->method != FIPS_METHOD_SERIAL &&
                           hitch.cause >= FIPS_CAUSE_READBACK;
        /* A drain after an untimed frame also waits for that frame's work. */
        may_be_ours |= !discounted && frame->drain_ns && hitch.cause == FIPS_CAUSE_WAIT &&
                       summary->sums.timed_frames < summary->sums.frames &&
                       hitch.ms < catch_up_factor * median_ms;
        if (median_ms > 0 &&
            hitch.ms > FIPS_MAX(median_ms * hitch_factor, median_ms + hitch_margin_ms) &&
            !may_be_ours)
            keep_if_among_worst(summary, &hitch);
    }
}

void fips_diagnose(struct fips_summary *summary, const struct fips_source *sources,
                   size_t source_count)
{
    struct usual usual = usual_of(sources, source_count, summary->frames_slowed);
    double steady_frames = usual_of(sources, source_count, true).frames;
    summary->bound = find_bound(summary, &usual, steady_gpu_ms(summary, steady_frames));
    for (const struct fips_source *source = sources; source < sources + source_count; source++) {
        find_hitches(summary, source, &source->totals->undisturbed, false);
        find_hitches(summary, source, &source->totals->slowed, !summary->frames_slowed);
    }
    /* The longest frame may be a slowed one, which the frame times left out. */
    if (summary->hitch_count)
        summary->frame_ms.max = FIPS_MAX(summary->frame_ms.max, summary->hitches[0].ms);
}

void fips_hitch_describe(const struct fips_hitch *hitch, struct fips_text *text)
{
    static const char *const doings[] = {"of the program's own CPU time",
                                         "compiling and linking",
                                         "in first draws",
                                         "uploading",
                                         "reading back",
                                         "waiting for the GPU",
                                         "in the swap"};
    fips_text_format(text, "frame %" PRIu64 ": ", hitch->frame);
    fips_text_figure(text, hitch->ms);
    fips_text_add(text, " ms, of which ");
    fips_text_figure(text, hitch->cause_ms);
    if (hitch->has_program)
        fips_text_format(text, " ms %s program %" PRIu64,
                         hitch->cause == FIPS_CAUSE_COMPILE ? "linking" : "in the first draw of",
                         hitch->program);
    else
        fips_text_format(text, " ms %s", doings[hitch->cause]);
}
