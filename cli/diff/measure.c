/* Gives each row and total its change, with an interval. */
#include <math.h>
#include <stdlib.h>

#include "diff/drift.h"

/* Standard deviations between two single runs of one build. */
static const double whole_run_allowance = 0.2; /* of everything at once */
static const double row_allowance = 0.02;      /* of one row against the others */
static const double net_total_allowance = 0.01;
static const double least_noticed_share = 0.0005; /* of the GPU time, for tiny rows */

/* The chance that any interval of the total and the larger rows misses. */
static const double risk = 0.05;
static const double larger_row_share = 0.02;

/* How much dearer than their cheapest frames the unchanged rows may be, on a machine at rest. */
static const double most_unrest = 1.15;

struct measurer {
    const struct comparison *comparison;
    struct confidence confidence;
    struct drift drifts[ESTIMATOR_COUNT];
};

static struct level *levels_of(const struct comparison *comparison, const struct row *rows,
                               size_t count, enum estimator estimator)
{
    struct level *levels = levels_create(comparison);
    for (const struct row *row = rows; row < rows + count; row++)
        if (row->is_measured)
            levels_add(levels, comparison, row, estimator, 1);
    return levels;
}

static void set_ms(struct figure *figure, const struct comparison *comparison,
                   const struct row *rows, size_t count)
{
    struct level *levels = levels_of(comparison, rows, count, BY_MEAN);
    for (enum side side = BEFORE; side < SIDE_COUNT; side++)
        figure->ms[side] = levels_mean_ms(levels, comparison, side);
    free(levels);
}

static void describe_row(const struct comparison *comparison, struct row *row)
{
    struct level *levels = levels_create(comparison);
    levels_add(levels, comparison, row, BY_MEAN, 1);
    row->is_measured = true;
    for (size_t i = 0; i < comparison_capture_count(comparison); i++) {
        enum side side = comparison_side(comparison, i);
        if (!row->series[i])
            continue;
        row->calls[side] += row->series[i]->calls / (double)comparison->counts[side];
        row->is_measured = row->is_measured && levels[i].blocks;
    }
    free(levels);
    set_ms(&row->gpu, comparison, row, 1);
}

static struct change plain_change(const struct measurer *measurer, const struct level *levels,
                                  double allowance)
{
    struct contrast contrast = levels_contrast(levels, NULL, measurer->comparison, allowance);
    return change_around(contrast.value, contrast.variance, &measurer->confidence);
}

static struct change widened(struct change change, struct change other)
{
    change.low = fmin(change.low, other.low);
    change.high = fmax(change.high, other.high);
    return change;
}

/* Drift included. On a busy machine any estimator may be the one misled, so it spans them all. */
static struct change measured_change(const struct measurer *measurer, const struct row *rows,
                                     size_t count)
{
    struct change spanning = {0};
    for (enum estimator estimator = BY_MEAN; estimator < ESTIMATOR_COUNT; estimator++) {
        struct level *levels = levels_of(measurer->comparison, rows, count, estimator);
        struct change change = plain_change(measurer, levels, whole_run_allowance);
        spanning = estimator == BY_MEAN ? change : widened(spanning, change);
        free(levels);
    }
    return spanning;
}

/* Of one row, or with NULL of all. Unknown if there is nothing else to hold it against. */
static struct change change_against(struct measurer *measurer, const struct row *row,
                                    enum estimator estimator)
{
    const struct comparison *comparison = measurer->comparison;
    struct drift *drift = &measurer->drifts[estimator];
    bool is_member = row && drift->members[row - comparison->rows];
    if (!drift->reference || (is_member && drift->member_count == 1) ||
        (row && estimator_for(comparison, row, estimator) != estimator))
        return (struct change){0};

    double share =
        row ? fmax(row->gpu.ms[BEFORE], row->gpu.ms[AFTER]) / comparison->gpu.ms[BEFORE] : 1;
    double allowance =
        hypot(row ? row_allowance : net_total_allowance, least_noticed_share / share);
    struct level *levels =
        row ? levels_of(comparison, row, 1, estimator)
            : levels_of(comparison, comparison->rows, comparison->row_count, estimator);
    if (is_member)
        levels_add(drift->reference, comparison, row, estimator, -1);
    struct contrast contrast = levels_contrast(levels, drift->reference, comparison, allowance);
    if (is_member)
        levels_add(drift->reference, comparison, row, estimator, 1);
    free(levels);

    /* No row is known better than the unchanged ones agree with each other. */
    double excess = fmax(pow(drift->scatter, 2) - contrast.variance.value, 0);
    variance_add(&contrast.variance, variance_of(excess, INFINITY));
    return change_around(contrast.value, contrast.variance, &measurer->confidence);
}

static struct change sharper(struct change a, struct change b)
{
    return !a.is_known || (b.is_known && b.high - b.low < a.high - a.low) ? b : a;
}

/* The cheapest frames are blind to a cost that only some frames pay, so the mean overrules them.
 * On a disturbed machine that cost may be another program's, and the mean can only cast doubt. */
static struct change net_change(struct measurer *measurer, const struct row *row)
{
    struct change mean = change_against(measurer, row, BY_MEAN);
    struct change best = sharper(change_against(measurer, row, BY_BEST_OF_5),
                                 change_against(measurer, row, BY_BEST_OF_20));
    if (!mean.is_known || !best.is_known || (best.value >= mean.low && best.value <= mean.high))
        return sharper(mean, best);
    if (!measurer->comparison->is_disturbed)
        return mean;
    return best.low > 0 || best.high < 0 ? best : widened(best, mean);
}

static bool is_disturbed(const struct comparison *comparison, const struct drift *by_mean)
{
    struct level *best = levels_create(comparison);
    for (size_t i = 0; i < comparison->row_count; i++)
        if (by_mean->members[i])
            levels_add(best, comparison, &comparison->rows[i], BY_BEST_OF_5, 1);
    bool disturbed = false;
    for (size_t i = 0; by_mean->reference && i < comparison_capture_count(comparison); i++)
        disturbed |= by_mean->reference[i].ms > most_unrest * best[i].ms;
    free(best);
    return disturbed;
}

static void measure_frame(struct comparison *comparison, const struct measurer *measurer)
{
    struct level *levels = levels_create(comparison);
    for (size_t i = 0; i < comparison_capture_count(comparison); i++)
        levels[i].ms = comparison->captures[i].frame_ms;
    for (enum side side = BEFORE; side < SIDE_COUNT; side++)
        comparison->frame.ms[side] = levels_mean_ms(levels, comparison, side);
    comparison->frame.change = plain_change(measurer, levels, whole_run_allowance);
    free(levels);
}

static void measure_totals(struct comparison *comparison, struct measurer *measurer)
{
    const struct level *reference = measurer->drifts[BY_MEAN].reference;
    if (reference)
        comparison->drift = plain_change(measurer, reference, 0);
    comparison->gpu.change = measured_change(measurer, comparison->rows, comparison->row_count);
    struct figure *net = &comparison->gpu_net;
    net->change = reference ? net_change(measurer, NULL) : (struct change){0};
    net->ms[BEFORE] = comparison->gpu.ms[BEFORE];
    net->ms[AFTER] = net->ms[BEFORE] * exp(net->change.value);
    measure_frame(comparison, measurer);
}

void comparison_measure(struct comparison *comparison)
{
    struct row *rows = comparison->rows, *end = rows + comparison->row_count;
    for (struct row *row = rows; row < end; row++)
        describe_row(comparison, row);
    set_ms(&comparison->gpu, comparison, rows, comparison->row_count);

    int intervals = 1;
    for (const struct row *row = rows; row < end; row++)
        intervals += row->gpu.ms[BEFORE] > larger_row_share * comparison->gpu.ms[BEFORE];
    struct measurer measurer = {.comparison = comparison};
    confidence_init(&measurer.confidence, risk / intervals);
    for (enum estimator estimator = BY_MEAN; estimator < ESTIMATOR_COUNT; estimator++)
        measurer.drifts[estimator] = drift_find(comparison, estimator);

    comparison->is_disturbed = is_disturbed(comparison, &measurer.drifts[BY_MEAN]);

    for (struct row *row = rows; row < end; row++) {
        if (!row->is_measured || !row_is_paired(row))
            continue;
        row->gpu.change = net_change(&measurer, row);
        if (!row->gpu.change.is_known)
            row->gpu.change = measured_change(&measurer, row, 1);
    }
    measure_totals(comparison, &measurer);
    for (enum estimator estimator = BY_MEAN; estimator < ESTIMATOR_COUNT; estimator++)
        drift_free(&measurer.drifts[estimator]);
}
