#include "diff/level.h"

#include <math.h>
#include <stdlib.h>

#include "cli.h"

enum {
    LEAST_BLOCKS = 3,
    LEAST_GROUPS = 5
};
static const double blind_deviation = 0.5;

_Static_assert(BLOCKS <= 32, "a level keeps a bit for each block");

/* Every call is charged the measured time per call; calls are counted in all frames. */
static struct level level_of(const struct series *series, enum estimator estimator)
{
    const struct fips_rate *blocks = series->blocks[estimator];
    struct fips_rate sum = {0};
    struct level level = {0};
    for (int i = 0; i < BLOCKS; i++) {
        sum.calls += blocks[i].calls;
        sum.ns += blocks[i].ns;
        level.blocks |= (uint32_t)(blocks[i].calls > 0) << i;
    }
    int block_count = __builtin_popcount(level.blocks);
    if (!block_count)
        return level;
    double scale = series->calls / sum.calls / 1e6;
    level.ms = scale * sum.ns;
    for (int i = 0; i < BLOCKS; i++)
        level.pulls[i] = scale * (blocks[i].ns - blocks[i].calls * sum.ns / sum.calls);
    if (block_count < LEAST_BLOCKS)
        level.blind = pow(blind_deviation * level.ms, 2);
    return level;
}

enum estimator estimator_for(const struct comparison *comparison, const struct row *row,
                             enum estimator wanted)
{
    for (size_t i = 0; i < comparison_capture_count(comparison); i++)
        while (row->series[i] && wanted != BY_MEAN &&
               __builtin_popcount(level_of(row->series[i], wanted).blocks) < LEAST_GROUPS)
            wanted--;
    return wanted;
}

struct level *levels_create(const struct comparison *comparison)
{
    return must(calloc(comparison_capture_count(comparison), sizeof(struct level)));
}

void levels_add(struct level *levels, const struct comparison *comparison, const struct row *row,
                enum estimator estimator, int sign)
{
    estimator = estimator_for(comparison, row, estimator);
    for (size_t capture = 0; capture < comparison_capture_count(comparison); capture++) {
        if (!row->series[capture])
            continue;
        struct level *sum = &levels[capture], more = level_of(row->series[capture], estimator);
        sum->ms += sign * more.ms;
        sum->blind += sign * more.blind;
        sum->blocks |= more.blocks;
        for (int i = 0; i < BLOCKS; i++)
            sum->pulls[i] += sign * more.pulls[i];
    }
}

double levels_mean_ms(const struct level *levels, const struct comparison *comparison,
                      enum side side)
{
    double sum = 0;
    for (size_t i = 0; i < comparison_capture_count(comparison); i++)
        sum += comparison_side(comparison, i) == side ? levels[i].ms : 0;
    return sum / (double)comparison->counts[side];
}

/* The variance of level ÷ reference inside one run. What slows both at once cancels. */
static struct variance variance_within(const struct level *level, const struct level *reference)
{
    if (!level->blocks)
        return (struct variance){0};
    double ratio = level->ms / reference->ms, deviations[BLOCKS];
    size_t count = 0;
    for (int i = 0; i < BLOCKS; i++)
        if ((level->blocks | reference->blocks) >> i & 1)
            deviations[count++] = (level->pulls[i] - ratio * reference->pulls[i]) / reference->ms;
    struct variance variance =
        variance_of_series(deviations, count, (size_t)__builtin_popcount(level->blocks));
    double blind = fmax(level->blind + ratio * ratio * reference->blind, 0);
    variance_add(&variance, variance_of(blind / pow(reference->ms, 2), INFINITY));
    return variance;
}

/* The log of one side's mean. */
static struct contrast side_mean(const struct level *levels, const struct level *reference,
                                 size_t count)
{
    static const struct level unit = {.ms = 1};
    double n = (double)count, mean = 0, squares = 0;
    struct variance within = {0};
    for (size_t i = 0; i < count; i++) {
        const struct level *divisor = reference ? &reference[i] : &unit;
        double ratio = levels[i].ms / divisor->ms;
        mean += ratio / n;
        squares += ratio * ratio;
        variance_add(&within, variance_within(&levels[i], divisor));
    }
    double inside = within.value / (n * n), freedom = fmin(variance_freedom(within), MAX_FREEDOM);
    double between = count > 1 ? (squares - n * mean * mean) / (n - 1) / n : 0;
    /* The further runs differ beyond their own noise, the more it is their number that counts. */
    if (between > inside)
        freedom = n - 1 + freedom * inside / between;
    return (struct contrast){log(mean),
                             variance_of(fmax(inside, between) / (mean * mean), freedom)};
}

struct contrast levels_contrast(const struct level *levels, const struct level *reference,
                                const struct comparison *comparison, double allowance)
{
    struct contrast contrast = {0};
    for (enum side side = BEFORE; side < SIDE_COUNT; side++) {
        size_t first = side == BEFORE ? 0 : comparison->counts[BEFORE];
        size_t count = comparison->counts[side];
        struct contrast mean =
            side_mean(levels + first, reference ? reference + first : NULL, count);
        contrast.value += side == BEFORE ? -mean.value : mean.value;
        variance_add(&contrast.variance, mean.variance);
        /* More runs both average it out and show it in their scatter. */
        variance_add(&contrast.variance,
                     variance_of(allowance * allowance / 2 / pow((double)count, 3), INFINITY));
    }
    return contrast;
}
