/* From changes to verdicts. Exchanging the sides gives the exact mirror. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "diff/comparison.h"

/* A movement matters to the frame if it is this much of its GPU time and of its length. */
static const double least_gpu_share = 0.02, least_frame_share = 0.0025;
/* Likewise of the frame, for a thread's busy time; and of the frames, for those that were missed.
 */
static const double least_busy_share = 0.02, least_missed_share = 0.005,
                    unchanged_missed_share = 0.02;

enum verdict verdict_of_change(struct change change)
{
    if (!change.is_known)
        return VERDICT_INCONCLUSIVE;
    if (change.low > 0)
        return VERDICT_SLOWER;
    if (change.high < 0)
        return VERDICT_FASTER;
    return fmax(-change.low, change.high) <= log1p(UNCHANGED_MARGIN) ? VERDICT_UNCHANGED
                                                                     : VERDICT_INCONCLUSIVE;
}

double figure_moved_ms(const struct figure *figure)
{
    const double *ms = figure->ms;
    return figure->change.is_known
               ? sqrt(ms[BEFORE] * ms[AFTER]) * 2 * sinh(fabs(figure->change.value) / 2)
               : fabs(ms[AFTER] - ms[BEFORE]);
}

bool comparison_matters(const struct comparison *comparison, double ms)
{
    const double *gpu = comparison->totals[TOTAL_GPU].ms,
                 *frame = comparison->totals[TOTAL_FRAME].ms;
    return ms >= fmax(least_gpu_share * fmin(gpu[BEFORE], gpu[AFTER]),
                      least_frame_share * fmin(frame[BEFORE], frame[AFTER]));
}

static bool is_sure(enum verdict verdict)
{
    return verdict == VERDICT_SLOWER || verdict == VERDICT_FASTER;
}

static bool has_moved(const struct comparison *comparison, const struct figure *figure)
{
    return is_sure(figure->verdict) && comparison_matters(comparison, figure_moved_ms(figure));
}

/* The first finding gives the verdict, and one that contradicts it makes that mixed. */
static void find(struct comparison *comparison, enum verdict verdict, const char *if_slower,
                 const char *if_faster, const char *if_mixed)
{
    if (!comparison->explanation) {
        comparison->verdict = verdict;
        comparison->explanation = verdict == VERDICT_SLOWER ? if_slower : if_faster;
    } else if (is_sure(comparison->verdict) && verdict != comparison->verdict) {
        comparison->verdict = VERDICT_MIXED;
        comparison->explanation = if_mixed;
    }
}

static void find_in_gpu_time(struct comparison *comparison)
{
    /* The figure less drift has the measured times here, so that both sides weigh alike. */
    struct figure gpu = comparison->totals[TOTAL_GPU], net = gpu;
    net.change = comparison->gpu_net.change;
    net.verdict = comparison->gpu_net.verdict;
    if (has_moved(comparison, &gpu))
        find(comparison, gpu.verdict, "the GPU time rose by more than runs differ",
             "the GPU time fell by more than runs differ", NULL);
    else if (has_moved(comparison, &net))
        find(comparison, net.verdict, "the GPU time rose, once drift is subtracted",
             "the GPU time fell, once drift is subtracted", NULL);
    if (comparison->explanation)
        return;
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++)
        if (has_moved(comparison, &row->gpu))
            find(comparison, row->gpu.verdict, "some rows rose", "some rows fell",
                 "some rows rose and others fell");
}

/* A busy machine lengthens the waits, so the frame time counts only where the program's own parts
 * explain half of its change. */
static void find_in_frame_time(struct comparison *comparison)
{
    const struct figure *totals = comparison->totals, *frame = &totals[TOTAL_FRAME];
    double own_ms = 0;
    for (int part = FIPS_PART_PROGRAM; comparison->has_account && part <= FIPS_PART_DRIVER; part++)
        own_ms += totals[TOTAL_ACCOUNT + part].ms[AFTER] - totals[TOTAL_ACCOUNT + part].ms[BEFORE];
    if (is_sure(frame->verdict) && own_ms / (frame->ms[AFTER] - frame->ms[BEFORE]) > 0.5)
        find(comparison, frame->verdict, "the frame time rose, outside the GPU",
             "the frame time fell, outside the GPU", "the GPU and the frame time moved apart");
    if (is_sure(comparison->stutter.verdict) &&
        comparison->stutter.verdict == totals[TOTAL_SLOWEST].verdict)
        find(comparison, comparison->stutter.verdict, "the slowest frames got longer",
             "the slowest frames got shorter", "the usual and the slowest frames moved apart");
}

/* A busy machine lengthens the waits for the GPU, and the GPU's own time is judged apart. */
bool comparison_busy_time_moved(const struct comparison *comparison)
{
    const struct figure *busy = &comparison->totals[TOTAL_BUSY],
                        *wait = &comparison->totals[TOTAL_ACCOUNT + FIPS_PART_GPU_WAIT];
    double ms = busy->ms[AFTER] - busy->ms[BEFORE];
    return comparison->is_paced && is_sure(busy->verdict) &&
           fabs(ms) >= least_busy_share * comparison->totals[TOTAL_FRAME].ms[BEFORE] &&
           (wait->ms[AFTER] - wait->ms[BEFORE]) / ms < 0.5;
}

static void find_in_deadlines(struct comparison *comparison)
{
    struct figure *missed = &comparison->missed;
    if (comparison_busy_time_moved(comparison))
        find(comparison, comparison->totals[TOTAL_BUSY].verdict,
             "the CPU is busy for more of each frame", "the CPU is busy for less of each frame",
             "the GPU's and the CPU's times moved apart");
    struct change change = missed->change;
    if (change.is_known && (change.low > least_missed_share || change.high < -least_missed_share))
        missed->verdict = change.low > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
    else if (change.is_known && fmax(-change.low, change.high) <= unchanged_missed_share)
        missed->verdict = VERDICT_UNCHANGED;
    else
        missed->verdict = VERDICT_INCONCLUSIVE;
    if (is_sure(missed->verdict))
        find(comparison, missed->verdict, "more frames missed their deadline",
             "fewer frames missed their deadline",
             "the usual frames and the missed ones moved apart");
}

/* NULL if the GPU time is known to be much the same. */
static const char *why_inconclusive(const struct comparison *comparison)
{
    if (!comparison->totals[TOTAL_GPU].change.is_known)
        return "one side has no GPU time after start-up";
    for (size_t i = 0; !comparison->has_whole_gpu && i < comparison->row_count; i++)
        if (!comparison->rows[i].is_measured)
            return "a row was never timed; run longer or raise --overhead";
    const struct figure *busy = &comparison->totals[TOTAL_BUSY];
    if (comparison->is_paced && comparison->has_account && !busy->change.is_known &&
        busy->ms[BEFORE] > 0)
        return "a thread never rests on one side only, so the busy times do not compare";
    if (comparison->is_paced && busy->verdict == VERDICT_INCONCLUSIVE &&
        fabs(busy->change.value) > log1p(UNCHANGED_MARGIN) &&
        figure_moved_ms(busy) >= least_busy_share * comparison->totals[TOTAL_FRAME].ms[BEFORE])
        return "the busy time is too noisy to tell; run longer or add captures";
    if (comparison->totals[TOTAL_GPU].verdict == VERDICT_UNCHANGED)
        return NULL;
    double moved = fabs(comparison->totals[TOTAL_GPU].change.value);
    if (comparison->drift.is_known &&
        fmax(fabs(comparison->drift.value), moved) > log1p(UNCHANGED_MARGIN))
        return "all rows moved together, as on a busy machine; add captures";
    if (comparison->gpu_net.verdict == VERDICT_INCONCLUSIVE)
        return "too noisy to tell; run longer or add captures";
    return NULL;
}

static double certain_movement(const struct row *row)
{
    return is_sure(row->gpu.verdict) || !row_is_paired(row) ? figure_moved_ms(&row->gpu) : 0;
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    double lead = certain_movement(b) - certain_movement(a);
    if (lead == 0)
        lead = b->share - a->share;
    return lead != 0 ? (lead > 0) - (lead < 0)
                     : strcmp(row_identity(a)->title, row_identity(b)->title);
}

void comparison_judge(struct comparison *comparison)
{
    for (int total = 0; total < TOTAL_COUNT; total++)
        comparison->totals[total].verdict = verdict_of_change(comparison->totals[total].change);
    comparison->gpu_net.verdict = verdict_of_change(comparison->gpu_net.change);
    comparison->stutter.verdict = verdict_of_change(comparison->stutter.change);
    for (struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++) {
        row->gpu.verdict =
            row->is_measured ? verdict_of_change(row->gpu.change) : VERDICT_UNMEASURED;
        if (!row_is_paired(row))
            row->gpu.verdict = row->identity[AFTER] ? VERDICT_ADDED : VERDICT_REMOVED;
    }
    qsort(comparison->rows, comparison->row_count, sizeof *comparison->rows, compare_rows);
    find_in_gpu_time(comparison);
    find_in_deadlines(comparison);
    find_in_frame_time(comparison);
    if (comparison->explanation)
        return;
    const char *doubt = why_inconclusive(comparison);
    comparison->verdict = doubt ? VERDICT_INCONCLUSIVE : VERDICT_UNCHANGED;
    comparison->explanation =
        doubt ? doubt : "the GPU time is within 10%, and no row that matters surely moved";
}
