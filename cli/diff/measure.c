/* Gives each row and total its change, with an interval. */
#include <math.h>
#include <stdlib.h>

#include "diff/drift.h"
#include "diff/noise.h"

/* The chance that any interval misses is shared between the total and the rows above this share. */
static const double usual_risk = 0.05, larger_row_share = 0.02;

/* This share of the machine's noise may fall on any one row, however small. The glClear of
 * bench/diff.py has 0.4% of the GPU time, and differs by 45% between runs that differ by 6%. */
static const double stray_share = 0.01;

/* A run of under 100 frames has not shown its slowest 1%, however steady it was. */
static const double frames_for_tail = 100, unseen_tail_deviation = 0.1;

struct measurer {
    const struct comparison *comparison;
    struct confidence confidence;
    struct noise noise;
    struct drift drift;
};

static double margin_of(const struct measurer *measurer, struct log_ratio ratio)
{
    return confidence_margin(&measurer->confidence, ratio.variance, ratio.freedom);
}

static struct change interval_of(const struct measurer *measurer, struct log_ratio ratio)
{
    double margin = margin_of(measurer, ratio);
    return (struct change){isfinite(ratio.value), ratio.value, ratio.value - margin,
                           ratio.value + margin};
}

/* Gives a change another value, and extends its interval to that. Intervals are made without
 * stalls and drift, while the value shown must be that of the two times beside it. */
static struct change extended_to(struct change change, double value)
{
    if (!change.is_known || !isfinite(value))
        return (struct change){0};
    return (struct change){true, value, fmin(change.low, value), fmax(change.high, value)};
}

static double measured_change(const struct figure *figure)
{
    return log(figure->ms[AFTER] / figure->ms[BEFORE]);
}

static void measure_figure(const struct measurer *measurer, struct figure *figure,
                           const struct timing *timings, const struct timing *reference,
                           double noise)
{
    struct log_ratio ratio = timings_compare(timings, reference, measurer->comparison, noise);
    figure->change = extended_to(interval_of(measurer, ratio), measured_change(figure));
}

/* The change of `figure`, which has the times of `timings`, relative to the unchanged rows. */
static struct change less_drift(const struct measurer *measurer, const struct figure *figure,
                                const struct timing *timings, double noise)
{
    const struct comparison *comparison = measurer->comparison;
    struct log_ratio net = timings_compare(timings, measurer->drift.reference, comparison, noise);
    double stalls = measured_change(figure) - timings_compare(timings, NULL, comparison, 0).value;
    return extended_to(interval_of(measurer, net), net.value + stalls);
}

/* A busy machine does not slow all rows alike, so part of its noise remains after the drift is
 * subtracted. That is the likelier cause of a small change in a row that was not edited:
 * without this, such rows of scripts/demo had a verdict in 19 pairs of 78. */
static double uneven_drift(const struct measurer *measurer, const struct row *row)
{
    return row_is_paired(row) && !row_is_edited(row)
               ? fmin(sqrt(measurer->noise.gpu), log1p(UNCHANGED_MARGIN))
               : 0;
}

static struct change widened(struct change change, double margin)
{
    return (struct change){change.is_known, change.value, change.low - margin,
                           change.high + margin};
}

static void measure_row(struct measurer *measurer, struct row *row)
{
    const struct comparison *comparison = measurer->comparison;
    struct drift *drift = &measurer->drift;
    struct timing *timings = timings_of_row(comparison, row);
    bool is_member = drift->members[row - comparison->rows];
    double noise = measurer->noise.gpu * pow(stray_share / row->share, 2);
    if (!drift->reference || (is_member && drift->member_count == 1)) {
        measure_figure(measurer, &row->gpu, timings, NULL, noise + measurer->noise.gpu);
        row->net = row->gpu.change;
    } else {
        timings_add(drift->reference, comparison, row, -is_member);
        row->net = less_drift(measurer, &row->gpu, timings, noise);
        timings_add(drift->reference, comparison, row, is_member);
        row->gpu.change =
            extended_to(widened(row->net, uneven_drift(measurer, row)), measured_change(&row->gpu));
    }
    free(timings);
}

/* If the rows that look unchanged moved further than the machine's noise explains, then something
 * changed them all, such as a new resolution, and that is no drift. */
static void measure_drift(struct comparison *comparison, struct measurer *measurer)
{
    struct drift *drift = &measurer->drift;
    if (!drift->reference)
        return;
    struct log_ratio moved =
        timings_compare(drift->reference, NULL, comparison, measurer->noise.gpu);
    double margin = margin_of(measurer, moved);
    if (isfinite(margin) && fabs(moved.value) <= margin) {
        comparison->drift =
            interval_of(measurer, timings_compare(drift->reference, NULL, comparison, 0));
    } else {
        free(drift->reference);
        drift->reference = NULL;
    }
}

static void describe_row(const struct comparison *comparison, struct row *row)
{
    struct timing *timings = timings_of_row(comparison, row);
    timings_mean_ms(timings, comparison, row->gpu.ms);
    free(timings);
    row->is_measured = true;
    for (size_t i = 0; i < comparison_capture_count(comparison); i++) {
        enum side side = comparison_side(comparison, i);
        if (!row->series[i])
            continue;
        row->calls[side] += row->series[i]->calls / (double)comparison->counts[side];
        row->is_measured &= row->series[i]->is_timed;
        row->has_children |= row->series[i]->has_children;
    }
}

/* A sum of rows must have the same ones on both sides. Whole frames' times need no rows. */
static struct timing *gpu_timings(const struct comparison *comparison)
{
    struct timing *timings = timings_of_total(comparison, TOTAL_GPU);
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++)
        if (!comparison->has_whole_gpu && !row->is_measured && !row->has_children)
            timings_add(timings, comparison, row, -1);
    return timings;
}

static void measure_frame_times(struct comparison *comparison, const struct measurer *measurer)
{
    double tail_noise = 0;
    for (size_t i = 0; i < comparison_capture_count(comparison); i++)
        if ((double)comparison->captures[i].sums.frames < frames_for_tail)
            tail_noise = unseen_tail_deviation * unseen_tail_deviation;

    struct figure *totals = comparison->totals;
    struct timing *timings[TOTAL_COUNT] = {0};
    for (enum total total = TOTAL_GPU + 1; total < TOTAL_COUNT; total++) {
        timings[total] = timings_of_total(comparison, total);
        timings_mean_ms(timings[total], comparison, totals[total].ms);
        measure_figure(measurer, &totals[total], timings[total], NULL,
                       (total == TOTAL_BUSY ? measurer->noise.busy : measurer->noise.frame) +
                           (total >= TOTAL_P99 ? tail_noise : 0));
    }
    for (enum side side = BEFORE; side < SIDE_COUNT; side++)
        comparison->stutter.ms[side] = totals[TOTAL_SLOWEST].ms[side] / totals[TOTAL_P50].ms[side];
    measure_figure(measurer, &comparison->stutter, timings[TOTAL_SLOWEST], timings[TOTAL_P50],
                   measurer->noise.frame + tail_noise);
    for (enum total total = 0; total < TOTAL_COUNT; total++)
        free(timings[total]);
}

/* A capture's share errs as a count of its frames does, or as much as it differs from its side's.
 */
static void measure_missed_frames(struct comparison *comparison, const struct measurer *measurer)
{
    struct figure *missed = &comparison->missed;
    double variance = 0;
    bool is_known = true;
    for (size_t i = 0; i < comparison_capture_count(comparison); i++) {
        enum side side = comparison_side(comparison, i);
        missed->ms[side] +=
            comparison->captures[i].pacing.missed_share / (double)comparison->counts[side];
        is_known &= comparison->captures[i].pacing.period_ms > 0;
    }
    for (size_t i = 0; i < comparison_capture_count(comparison); i++) {
        const struct samples *it = &comparison->captures[i];
        enum side side = comparison_side(comparison, i);
        double count = (double)comparison->counts[side], frames = (double)it->sums.frames,
               share = (it->pacing.missed_share * frames + 1) / (frames + 2);
        variance +=
            fmax(share * (1 - share) / frames, pow(it->pacing.missed_share - missed->ms[side], 2)) /
            (count * count);
    }
    double change = missed->ms[AFTER] - missed->ms[BEFORE],
           margin = confidence_margin(&measurer->confidence, variance, INFINITY);
    missed->change = (struct change){is_known, change, change - margin, change + margin};
}

static void measure_gpu_time(struct comparison *comparison, const struct measurer *measurer,
                             const struct timing *timings)
{
    struct figure *gpu = &comparison->totals[TOTAL_GPU], *net = &comparison->gpu_net;
    const struct drift *drift = &measurer->drift;
    measure_figure(measurer, gpu, timings, NULL, measurer->noise.gpu);
    *net = *gpu;
    if (!drift->reference)
        return;
    double uneven = 0;
    for (size_t i = 0; i < comparison->row_count; i++) {
        const struct row *row = &comparison->rows[i];
        if (!drift->members[i] && !row->has_children)
            uneven += row->share * uneven_drift(measurer, row);
    }
    net->change = widened(less_drift(measurer, gpu, timings, 0), uneven);
    net->ms[AFTER] = net->ms[BEFORE] * exp(net->change.value);
}

void comparison_measure(struct comparison *comparison)
{
    comparison->has_account = comparison->has_whole_gpu = true;
    for (size_t i = 0; i < comparison_capture_count(comparison); i++) {
        comparison->has_account &= comparison->captures[i].has_account;
        comparison->has_whole_gpu &= comparison->captures[i].has_whole_gpu;
        comparison->is_paced |= comparison->captures[i].pacing.kind != FIPS_PACING_NONE;
    }
    struct row *rows = comparison->rows, *end = rows + comparison->row_count;
    for (struct row *row = rows; row < end; row++)
        describe_row(comparison, row);
    struct timing *gpu = gpu_timings(comparison);
    double *gpu_ms = comparison->totals[TOTAL_GPU].ms;
    timings_mean_ms(gpu, comparison, gpu_ms);
    int intervals = 1;
    for (struct row *row = rows; row < end; row++) {
        for (enum side side = BEFORE; side < SIDE_COUNT; side++)
            row->share += gpu_ms[side] > 0 ? row->gpu.ms[side] / gpu_ms[side] / SIDE_COUNT : 0;
        intervals += row->share > larger_row_share;
    }
    struct measurer measurer = {
        .comparison = comparison, .noise = noise_find(comparison), .drift = drift_find(comparison)};
    confidence_init(&measurer.confidence, ldexp(usual_risk, -comparison->look) / intervals);
    measure_drift(comparison, &measurer);
    for (struct row *row = rows; row < end; row++)
        if (row->is_measured && row_is_paired(row))
            measure_row(&measurer, row);
    measure_gpu_time(comparison, &measurer, gpu);
    measure_frame_times(comparison, &measurer);
    measure_missed_frames(comparison, &measurer);
    /* Such a thread is left out of the busy time, which must be of the same threads on both sides.
     */
    for (size_t i = 1; i < comparison_capture_count(comparison); i++)
        if (comparison->captures[i].has_spinning_thread !=
            comparison->captures->has_spinning_thread)
            comparison->totals[TOTAL_BUSY].change = (struct change){0};
    drift_free(&measurer.drift);
    free(gpu);
}
