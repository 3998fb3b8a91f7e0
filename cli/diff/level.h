/* How a time changed from one side to the other. `levels` has one level for each capture. */
#pragma once

#include "diff/comparison.h"

/* A log ratio before it is given an interval. */
struct contrast {
    double value;  /* without stalls */
    double stalls; /* what they add to it */
    struct variance variance;
};

/* Of one row, or with NULL of no work. Free these results with free(). */
struct level *levels_of_row(const struct comparison *comparison, const struct row *row);
struct level *levels_of_total(const struct comparison *comparison, enum total total);

/* Adds a row, or with a `sign` of -1 takes it out. */
void levels_add(struct level *levels, const struct comparison *comparison, const struct row *row,
                int sign);

/* Each side's mean. */
void levels_mean_ms(const struct level *levels, const struct comparison *comparison,
                    double ms[SIDE_COUNT]);

/* The change in `levels` ÷ `reference`, or in `levels` alone if that is NULL. `allowance` is the
 * standard deviation between two single runs that nothing inside either would show. */
struct contrast levels_contrast(const struct level *levels, const struct level *reference,
                                const struct comparison *comparison, double allowance);
