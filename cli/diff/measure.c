/* Gives each row and total its change, with an interval. */
#include <math.h>
#include <stdlib.h>

#include "diff/drift.h"

/* Standard deviations between two single runs of one build. */
static const double whole_run_allowance = 0.2; /* of everything at once */
static const double row_allowance = 0.02;      /* of one row against the others */
static const double net_total_allowance = 0.01, stutter_allowance = 0.1;
static const double least_noticed_share = 0.0005; /* of the GPU time, for tiny rows */

/* The chance that any interval of the total and the larger rows misses. */
static const double risk = 0.05;
static const double larger_row_share = 0.02;

struct measurer {
    const struct comparison *comparison;
    struct confidence confidence;
    struct drift drift;
};

/* One long stall would blur an interval both ways, so that is made without it, and then reaches out
 * to the change with it. */
static struct change with_interval(const struct measurer *measurer, struct contrast contrast)
{
    struct change change = change_around(contrast.value, contrast.variance, &measurer->confidence);
    change.value += change.is_known ? contrast.stalls : 0;
    change.low = fmin(change.low, change.value);
    change.high = fmax(change.high, change.value);
    return change;
}

static struct change change_of(const struct measurer *measurer, const struct level *levels,
                               const struct level *reference, double allowance)
{
    return with_interval(measurer,
                         levels_contrast(levels, reference, measurer->comparison, allowance));
}

/* Rows that all move far may have been changed together, as by a new resolution. So drift beyond
 * MOST_DRIFT only widens the interval, and a larger change keeps its sign. */
static struct change less_drift(const struct measurer *measurer, const struct level *levels,
                                double allowance, double least_variance)
{
    const struct comparison *comparison = measurer->comparison;
    const struct level *reference = measurer->drift.reference;
    struct contrast net = levels_contrast(levels, reference, comparison, allowance);
    variance_raise(&net.variance, least_variance);
    struct change change = with_interval(measurer, net);
    double drift = levels_contrast(levels, NULL, comparison, 0).value - net.value;
    double excess = copysign(fmax(fabs(drift) - log1p(MOST_DRIFT), 0), drift);
    change.value += excess;
    change.low += fmin(excess, 0);
    change.high += fmax(excess, 0);
    return change;
}

static void measure_row(struct measurer *measurer, struct row *row)
{
    const struct comparison *comparison = measurer->comparison;
    struct drift *drift = &measurer->drift;
    struct level *levels = levels_of_row(comparison, row);
    bool is_member = drift->members[row - comparison->rows];
    double least_noticed = least_noticed_share / row->share;
    if (!drift->reference) {
        row->gpu.change =
            change_of(measurer, levels, NULL, hypot(whole_run_allowance, least_noticed));
    } else if (is_member && drift->member_count == 1) {
        /* Nothing else tells its change from the machine's. */
        row->gpu.change = change_of(measurer, levels, NULL, row_allowance);
        row->gpu.change.low = fmin(row->gpu.change.low, 0);
        row->gpu.change.high = fmax(row->gpu.change.high, 0);
    } else {
        levels_add(drift->reference, comparison, row, -is_member);
        /* No row is known better than the unchanged ones agree with each other. */
        row->gpu.change =
            less_drift(measurer, levels, hypot(row_allowance, least_noticed), drift->scatter);
        levels_add(drift->reference, comparison, row, is_member);
    }
    free(levels);
}

static void describe_row(const struct comparison *comparison, struct row *row)
{
    struct level *levels = levels_of_row(comparison, row);
    levels_mean_ms(levels, comparison, row->gpu.ms);
    free(levels);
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
static struct level *gpu_levels(const struct comparison *comparison)
{
    struct level *levels = levels_of_total(comparison, TOTAL_GPU);
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++)
        if (!comparison->has_whole_gpu && !row->is_measured && !row->has_children)
            levels_add(levels, comparison, row, -1);
    return levels;
}

static void measure_totals(struct comparison *comparison, const struct measurer *measurer,
                           const struct level *gpu)
{
    struct level *levels[TOTAL_COUNT];
    for (enum total total = 0; total < TOTAL_COUNT; total++) {
        levels[total] = levels_of_total(comparison, total);
        const struct level *own = total == TOTAL_GPU ? gpu : levels[total];
        levels_mean_ms(own, comparison, comparison->totals[total].ms);
        comparison->totals[total].change = change_of(measurer, own, NULL, whole_run_allowance);
    }
    comparison->stutter.change =
        change_of(measurer, levels[TOTAL_SLOWEST], levels[TOTAL_P50], stutter_allowance);
    for (enum side side = BEFORE; side < SIDE_COUNT; side++)
        comparison->stutter.ms[side] =
            comparison->totals[TOTAL_SLOWEST].ms[side] / comparison->totals[TOTAL_P50].ms[side];
    for (enum total total = 0; total < TOTAL_COUNT; total++)
        free(levels[total]);
    if (!measurer->drift.reference)
        return;
    struct figure *net = &comparison->gpu_net;
    struct contrast drift = levels_contrast(measurer->drift.reference, NULL, comparison, 0);
    comparison->drift = change_around(drift.value, drift.variance, &measurer->confidence);
    net->change = less_drift(measurer, gpu, net_total_allowance,
                             measurer->drift.scatter / (double)measurer->drift.member_count);
    net->ms[BEFORE] = comparison->totals[TOTAL_GPU].ms[BEFORE];
    net->ms[AFTER] = net->ms[BEFORE] * exp(net->change.value);
}

void comparison_measure(struct comparison *comparison)
{
    comparison->has_account = comparison->has_whole_gpu = true;
    for (size_t i = 0; i < comparison_capture_count(comparison); i++) {
        comparison->has_account &= comparison->captures[i].has_account;
        comparison->has_whole_gpu &= comparison->captures[i].has_whole_gpu;
    }
    struct row *rows = comparison->rows, *end = rows + comparison->row_count;
    for (struct row *row = rows; row < end; row++)
        describe_row(comparison, row);
    struct level *gpu = gpu_levels(comparison);
    double gpu_ms[SIDE_COUNT];
    levels_mean_ms(gpu, comparison, gpu_ms);
    int intervals = 1;
    for (struct row *row = rows; row < end; row++) {
        for (enum side side = BEFORE; side < SIDE_COUNT; side++)
            row->share += gpu_ms[side] > 0 ? row->gpu.ms[side] / gpu_ms[side] / SIDE_COUNT : 0;
        intervals += row->share > larger_row_share;
    }
    struct measurer measurer = {.comparison = comparison, .drift = drift_find(comparison)};
    confidence_init(&measurer.confidence, risk / intervals);
    for (struct row *row = rows; row < end; row++)
        if (row->is_measured && row_is_paired(row))
            measure_row(&measurer, row);
    measure_totals(comparison, &measurer, gpu);
    drift_free(&measurer.drift);
    free(gpu);
}
