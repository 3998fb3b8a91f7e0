#include "diff/timings.h"

#include <math.h>
#include <stdlib.h>

#include "cli.h"

/* Of one run against another, however steady each is: clocks and temperatures differ. Without it,
 * a change of 0.1% would be "slower". It leaves a rise of 13% sure to fail a gate of 10%. */
static const double least_run_deviation = 0.005;

struct timing *timings_of_row(const struct comparison *comparison, const struct row *row)
{
    struct timing *timings = must(calloc(comparison_capture_count(comparison), sizeof *timings));
    if (row)
        timings_add(timings, comparison, row, 1);
    return timings;
}

struct timing *timings_of_total(const struct comparison *comparison, enum total total)
{
    struct timing *timings = timings_of_row(comparison, NULL);
    for (size_t i = 0; i < comparison_capture_count(comparison); i++)
        timings[i] = comparison->captures[i].totals[total];
    return timings;
}

void timings_add(struct timing *timings, const struct comparison *comparison, const struct row *row,
                 int sign)
{
    for (size_t capture = 0; capture < comparison_capture_count(comparison); capture++) {
        if (!row->series[capture])
            continue;
        const struct timing *more = &row->series[capture]->gpu;
        timings[capture].ms += sign * more->ms;
        timings[capture].stalls_ms += sign * more->stalls_ms;
        timings[capture].variance += sign * more->variance;
        for (int i = 0; i < MAX_BLOCKS; i++)
            timings[capture].deviations[i] += sign * more->deviations[i];
    }
}

void timings_mean_ms(const struct timing *timings, const struct comparison *comparison,
                     double ms[SIDE_COUNT])
{
    ms[BEFORE] = ms[AFTER] = 0;
    for (size_t i = 0; i < comparison_capture_count(comparison); i++) {
        enum side side = comparison_side(comparison, i);
        ms[side] += timings[i].ms / (double)comparison->counts[side];
    }
}

static const struct timing unit = {.ms = 1};

static double steady_ratio(const struct timing *timings, const struct timing *reference,
                           size_t capture)
{
    return timing_steady_ms(&timings[capture]) /
           timing_steady_ms(reference ? &reference[capture] : &unit);
}

/* The variance of one run's timing ÷ reference, judging by its blocks. Whatever slows both at once
 * cancels. */
static double sampling_variance(const struct timing *timing, const struct timing *reference,
                                const struct samples *capture)
{
    double divisor = timing_steady_ms(reference), ratio = timing_steady_ms(timing) / divisor;
    double deviations[MAX_BLOCKS];
    for (size_t i = 0; i < capture->block_count; i++)
        deviations[i] = timing->deviations[i] - ratio * reference->deviations[i];
    double blocks = variance_of_mean(deviations, capture->weights, capture->block_count);
    return (blocks + fmax(timing->variance, 0)) / (divisor * divisor);
}

struct log_ratio timings_compare(const struct timing *timings, const struct timing *reference,
                                 const struct comparison *comparison, double noise)
{
    size_t count = comparison_capture_count(comparison);
    double means[SIDE_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        enum side side = comparison_side(comparison, i);
        means[side] += steady_ratio(timings, reference, i) / (double)comparison->counts[side];
    }

    /* Two estimates of one run's relative variance: from its blocks, and from the other runs. */
    double predicted = noise + least_run_deviation * least_run_deviation, predicted_freedom = 0;
    double observed = 0, observed_freedom = (double)count - SIDE_COUNT;
    for (size_t i = 0; i < count; i++) {
        const struct samples *capture = &comparison->captures[i];
        double mean = means[comparison_side(comparison, i)];
        predicted += sampling_variance(&timings[i], reference ? &reference[i] : &unit, capture) /
                     (mean * mean * (double)count);
        predicted_freedom += (double)capture->block_count - 1;
        observed +=
            pow(steady_ratio(timings, reference, i) / mean - 1, 2) / fmax(observed_freedom, 1);
    }
    /* The prediction counts for less as runs are added. If they scatter more than it says, then it
     * is their number, and not that of their blocks, which limits the confidence. */
    predicted /= (double)count / SIDE_COUNT;
    double runs = 1 / (double)comparison->counts[BEFORE] + 1 / (double)comparison->counts[AFTER];
    return (struct log_ratio){.value = log(means[AFTER] / means[BEFORE]),
                              .variance = fmax(predicted, observed) * runs,
                              .freedom = observed_freedom +
                                         predicted_freedom * pow(fmin(predicted / observed, 1), 2)};
}
