/* Compares the intervals with the limits. One that is wholly above fails, one that is wholly below
 * passes, and one that spans its limit is inconclusive. */
#include <math.h>

#include "diff/comparison.h"

static enum gate gate_of(struct change change, double percent)
{
    if (change.is_known && change.high <= log1p(percent / 100))
        return GATE_PASSED;
    return change.is_known && change.low > log1p(percent / 100) ? GATE_FAILED : GATE_INCONCLUSIVE;
}

/* The same, but a rise too small to matter to the frame passes. */
static enum gate gpu_gate_of(const struct comparison *comparison, const struct figure *figure)
{
    enum gate gate = gate_of(figure->change, comparison->limits.gpu_percent);
    if (gate == GATE_FAILED && !comparison_matters(comparison, figure_moved_ms(figure)))
        gate = GATE_INCONCLUSIVE;
    double most_ms = figure->change.is_known ? figure->ms[BEFORE] * expm1(figure->change.high)
                                             : figure->ms[AFTER];
    return gate == GATE_INCONCLUSIVE && !comparison_matters(comparison, most_ms) ? GATE_PASSED
                                                                                 : gate;
}

/* A row is judged less drift, since a machine that ran faster can hide part of a regression. But it
 * fails only if it is slower as measured too, and passes only if that is within the limit. */
static enum gate row_gate_of(const struct comparison *comparison, const struct row *row)
{
    struct figure figure = row->gpu;
    figure.change = row->net;
    figure.change.high = fmax(row->net.high, row->gpu.change.value);
    if (row->gpu.verdict != VERDICT_SLOWER)
        figure.change.low = row->gpu.change.low;
    return gpu_gate_of(comparison, &figure);
}

static void count(struct comparison *comparison, struct figure *figure, enum gate gate,
                  const char *doubt)
{
    figure->gate = gate;
    if (gate > comparison->gate) {
        comparison->gate = gate;
        comparison->doubt = gate == GATE_INCONCLUSIVE ? doubt : NULL;
    }
}

static void gate_rows(struct comparison *comparison)
{
    const struct figure *totals = comparison->totals;
    /* Work moved from one row to another is no regression if the frame gains by it. */
    bool gains = comparison->gpu_net.verdict == VERDICT_FASTER ||
                 totals[TOTAL_GPU].verdict == VERDICT_FASTER;
    for (struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++) {
        /* A row that was never timed has no more than its guess and what no row explains. */
        bool is_small = comparison->has_whole_gpu &&
                        !comparison_matters(comparison, row->gpu.ms[AFTER] +
                                                            totals[TOTAL_UNATTRIBUTED].ms[AFTER]);
        if (!row->is_measured && row->identity[AFTER])
            count(comparison, &row->gpu, is_small ? GATE_PASSED : GATE_INCONCLUSIVE,
                  "a row was never timed; run longer or raise --overhead");
        else if (row_is_paired(row))
            count(comparison, &row->gpu, gains ? GATE_PASSED : row_gate_of(comparison, row),
                  "a row may be above the limit; run longer or add captures");
    }
}

static void gate_totals(struct comparison *comparison)
{
    struct figure *gpu = &comparison->totals[TOTAL_GPU], *net = &comparison->gpu_net;
    enum gate gate = gpu->change.is_known ? gpu_gate_of(comparison, gpu) : GATE_INCONCLUSIVE;
    enum gate net_gate = gpu_gate_of(comparison, net);
    if (net_gate == GATE_FAILED && gpu->change.value <= 0)
        net_gate = GATE_INCONCLUSIVE;
    if (net->change.is_known)
        count(comparison, net, net_gate, "the GPU time may be above the limit; add captures");
    /* The interval as measured allows for any drift, so it need not pass where drift is known. */
    if (net->change.is_known && gate == GATE_INCONCLUSIVE &&
        gpu->change.value <= log1p(comparison->limits.gpu_percent / 100))
        gate = net->gate == GATE_PASSED ? GATE_PASSED : gate;
    count(comparison, gpu, gate,
          gpu->change.is_known ? "a rise cannot be told from the machine's drift; add captures"
                               : "one side has no GPU time after start-up");
}

/* The ratio also rises when only the usual frames get shorter, which is no regression. */
static void gate_stutter(struct comparison *comparison)
{
    double percent = comparison->limits.stutter_percent;
    struct change slowest = comparison->totals[TOTAL_SLOWEST].change;
    enum gate gate = gate_of(comparison->stutter.change, percent);
    if (gate_of(slowest, percent) == GATE_PASSED ||
        (gate == GATE_FAILED && slowest.value <= log1p(percent / 100)))
        gate = GATE_PASSED;
    count(comparison, &comparison->stutter, gate,
          "the stutter may be above the limit; add captures");
}

static void gate_missed_frames(struct comparison *comparison)
{
    struct change change = comparison->missed.change;
    double limit = comparison->limits.missed_percent / 100;
    count(comparison, &comparison->missed,
          !change.is_known       ? GATE_INCONCLUSIVE
          : change.low > limit   ? GATE_FAILED
          : change.high <= limit ? GATE_PASSED
                                 : GATE_INCONCLUSIVE,
          change.is_known ? "the missed frames may be above the limit; run longer or add captures"
                          : "the frames show no deadline to miss; give one with --target");
}

void comparison_gate(struct comparison *comparison)
{
    if (comparison->limits.gpu_percent >= 0) {
        gate_rows(comparison);
        gate_totals(comparison);
        struct figure *busy = &comparison->totals[TOTAL_BUSY];
        if (comparison_busy_time_moved(comparison) &&
            gate_of(busy->change, comparison->limits.gpu_percent) == GATE_FAILED)
            count(comparison, busy, GATE_FAILED, NULL);
    }
    if (comparison->limits.missed_percent >= 0)
        gate_missed_frames(comparison);
    if (comparison->limits.stutter_percent >= 0)
        gate_stutter(comparison);
    comparison->fails = comparison->gate == GATE_FAILED || (comparison->gate == GATE_INCONCLUSIVE &&
                                                            comparison->limits.fail_inconclusive);
}
