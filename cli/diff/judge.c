/* From changes to verdicts, and the gate. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "diff/comparison.h"

/* "Unchanged" is a claim too: the interval must lie within this much either way. */
static const double unchanged_reach = 0.1;
/* A movement matters to the frame if it is this much of its GPU time and of its length. */
static const double least_gpu_share = 0.02, least_frame_share = 0.0025;

static enum verdict verdict_of(struct change change)
{
    if (!change.is_known)
        return VERDICT_INCONCLUSIVE;
    if (change.low > 0)
        return VERDICT_SLOWER;
    if (change.high < 0)
        return VERDICT_FASTER;
    return fmax(-change.low, change.high) <= log1p(unchanged_reach) ? VERDICT_UNCHANGED
                                                                    : VERDICT_INCONCLUSIVE;
}

static double moved_ms(const struct figure *figure)
{
    return figure->change.is_known ? figure->ms[BEFORE] * expm1(figure->change.value)
                                   : figure->ms[AFTER] - figure->ms[BEFORE];
}

static bool matters(const struct comparison *comparison, const struct figure *figure)
{
    return fabs(moved_ms(figure)) >= fmax(least_gpu_share * comparison->gpu.ms[BEFORE],
                                          least_frame_share * comparison->frame.ms[BEFORE]);
}

static void judge_figure(struct comparison *comparison, struct figure *figure, bool can_fail)
{
    figure->verdict = verdict_of(figure->change);
    figure->fails = can_fail && comparison->fail_above >= 0 && figure->verdict == VERDICT_SLOWER &&
                    figure->change.low > log1p(comparison->fail_above / 100) &&
                    matters(comparison, figure);
    comparison->fails |= figure->fails;
}

static void judge_row(struct comparison *comparison, struct row *row)
{
    /* Work moved from one row to another is no regression if the frame gains by it. */
    judge_figure(comparison, &row->gpu, comparison->gpu_net.verdict != VERDICT_FASTER);
    if (!row_is_paired(row))
        row->gpu.verdict = row->identity[AFTER] ? VERDICT_ADDED : VERDICT_REMOVED;
    else if (!row->is_measured)
        row->gpu.verdict = VERDICT_UNMEASURED;
}

static bool is_sure(enum verdict verdict)
{
    return verdict == VERDICT_SLOWER || verdict == VERDICT_FASTER;
}

static enum verdict overall_verdict(const struct comparison *comparison)
{
    if (is_sure(comparison->gpu.verdict) && matters(comparison, &comparison->gpu))
        return comparison->gpu.verdict;
    if (is_sure(comparison->gpu_net.verdict) && matters(comparison, &comparison->gpu_net))
        return comparison->gpu_net.verdict;
    bool slower = false, faster = false;
    for (size_t i = 0; i < comparison->row_count; i++) {
        const struct figure *gpu = &comparison->rows[i].gpu;
        slower |= gpu->verdict == VERDICT_SLOWER && matters(comparison, gpu);
        faster |= gpu->verdict == VERDICT_FASTER && matters(comparison, gpu);
    }
    if (slower || faster)
        return slower && faster ? VERDICT_MIXED : slower ? VERDICT_SLOWER : VERDICT_FASTER;
    /* Large drift may as well be a change to everything, such as a new resolution. */
    bool is_steady = comparison->gpu_net.verdict != VERDICT_INCONCLUSIVE &&
                     fabs(comparison->drift.value) <= log1p(unchanged_reach);
    return is_steady || comparison->gpu.verdict == VERDICT_UNCHANGED ? VERDICT_UNCHANGED
                                                                     : VERDICT_INCONCLUSIVE;
}

static double certain_movement(const struct row *row)
{
    return is_sure(row->gpu.verdict) || !row_is_paired(row) ? fabs(moved_ms(&row->gpu)) : 0;
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    double lead = certain_movement(b) - certain_movement(a);
    if (lead == 0)
        lead = b->gpu.ms[BEFORE] - a->gpu.ms[BEFORE];
    return lead != 0 ? (lead > 0) - (lead < 0)
                     : strcmp(row_identity(a)->title, row_identity(b)->title);
}

void comparison_judge(struct comparison *comparison)
{
    judge_figure(comparison, &comparison->frame, false);
    judge_figure(comparison, &comparison->gpu, true);
    judge_figure(comparison, &comparison->gpu_net, true);
    for (size_t i = 0; i < comparison->row_count; i++)
        judge_row(comparison, &comparison->rows[i]);
    comparison->verdict = overall_verdict(comparison);
    qsort(comparison->rows, comparison->row_count, sizeof *comparison->rows, compare_rows);
}
