#include "diff/level.h"

#include <math.h>
#include <stdlib.h>

#include "cli.h"

struct level *levels_of_row(const struct comparison *comparison, const struct row *row)
{
    struct level *levels = must(calloc(comparison_capture_count(comparison), sizeof *levels));
    if (row)
        levels_add(levels, comparison, row, 1);
    return levels;
}

struct level *levels_of_total(const struct comparison *comparison, enum total total)
{
    struct level *levels = levels_of_row(comparison, NULL);
    for (size_t i = 0; i < comparison_capture_count(comparison); i++)
        levels[i] = comparison->captures[i].totals[total];
    return levels;
}

void levels_add(struct level *levels, const struct comparison *comparison, const struct row *row,
                int sign)
{
    for (size_t capture = 0; capture < comparison_capture_count(comparison); capture++) {
        if (!row->series[capture])
            continue;
        const struct level *more = &row->series[capture]->gpu;
        levels[capture].ms += sign * more->ms;
        levels[capture].stalls_ms += sign * more->stalls_ms;
        levels[capture].variance += sign * more->variance;
        for (int i = 0; i < MAX_BLOCKS; i++)
            levels[capture].pulls[i] += sign * more->pulls[i];
    }
}

void levels_mean_ms(const struct level *levels, const struct comparison *comparison,
                    double ms[SIDE_COUNT])
{
    ms[BEFORE] = ms[AFTER] = 0;
    for (size_t i = 0; i < comparison_capture_count(comparison); i++) {
        enum side side = comparison_side(comparison, i);
        ms[side] += levels[i].ms / (double)comparison->counts[side];
    }
}

static double steady_ms(const struct level *level)
{
    return level->ms - level->stalls_ms;
}

/* The variance of level ÷ reference inside one run. What slows both at once cancels. */
static struct variance variance_within(const struct level *level, const struct level *reference,
                                       const struct samples *capture)
{
    double divisor = steady_ms(reference), ratio = steady_ms(level) / divisor;
    double deviations[MAX_BLOCKS];
    for (size_t i = 0; i < capture->block_count; i++)
        deviations[i] = (level->pulls[i] - ratio * reference->pulls[i]) / divisor;
    struct variance variance =
        variance_of_series(deviations, capture->weights, capture->block_count);
    double unshown = (level->variance + ratio * ratio * reference->variance) / (divisor * divisor);
    variance_add(&variance, variance_of(fmax(unshown, 0), INFINITY));
    return variance;
}

/* The log of one side's mean. */
static struct contrast side_mean(const struct level *levels, const struct level *reference,
                                 const struct samples *captures, size_t count)
{
    static const struct level unit = {.ms = 1};
    double n = (double)count, mean = 0, stalls = 0, squares = 0;
    struct variance within = {0};
    for (size_t i = 0; i < count; i++) {
        const struct level *divisor = reference ? &reference[i] : &unit;
        double ratio = steady_ms(&levels[i]) / steady_ms(divisor);
        stalls += levels[i].stalls_ms / steady_ms(divisor) / n;
        mean += ratio / n;
        squares += ratio * ratio;
        variance_add(&within, variance_within(&levels[i], divisor, &captures[i]));
    }
    double inside = within.value / (n * n), freedom = fmin(variance_freedom(within), MAX_FREEDOM);
    double between = count > 1 ? (squares - n * mean * mean) / (n - 1) / n : 0;
    /* The further runs differ beyond their own noise, the more it is their number that counts. */
    if (between > inside)
        freedom = n - 1 + freedom * inside / between;
    return (struct contrast){log(mean), log1p(stalls / mean),
                             variance_of(fmax(inside, between) / (mean * mean), freedom)};
}

struct contrast levels_contrast(const struct level *levels, const struct level *reference,
                                const struct comparison *comparison, double allowance)
{
    struct contrast contrast = {0};
    for (enum side side = BEFORE; side < SIDE_COUNT; side++) {
        size_t first = side == BEFORE ? 0 : comparison->counts[BEFORE];
        size_t count = comparison->counts[side];
        struct contrast mean = side_mean(levels + first, reference ? reference + first : NULL,
                                         comparison->captures + first, count);
        contrast.value += side == BEFORE ? -mean.value : mean.value;
        contrast.stalls += side == BEFORE ? -mean.stalls : mean.stalls;
        variance_add(&contrast.variance, mean.variance);
        /* More runs both average it out and show it in their scatter. */
        variance_add(&contrast.variance,
                     variance_of(allowance * allowance / 2 / pow((double)count, 3), INFINITY));
    }
    return contrast;
}
