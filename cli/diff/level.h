/* The GPU time of some rows in each capture, and how that changed from one side to the other. */
#pragma once

#include "diff/comparison.h"

/* In one capture. Zeroed, it is that of no rows. */
struct level {
    double ms;            /* per frame */
    double pulls[BLOCKS]; /* what each block did to `ms`, by differing from the rest */
    double blind;         /* variance allowed for rows timed too seldom to show their own */
    uint32_t blocks;      /* a bit for each that has a measurement */
};

/* A log ratio before it is given an interval. */
struct contrast {
    double value;
    struct variance variance;
};

/* A level for each capture, of no rows. Free the result with free(). */
struct level *levels_create(const struct comparison *comparison);

/* The last estimator, up to `wanted`, for which the row has enough frames in every capture. */
enum estimator estimator_for(const struct comparison *comparison, const struct row *row,
                             enum estimator wanted);

/* Adds a row by estimator_for(), or with a `sign` of -1 takes it out again. */
void levels_add(struct level *levels, const struct comparison *comparison, const struct row *row,
                enum estimator estimator, int sign);

double levels_mean_ms(const struct level *levels, const struct comparison *comparison,
                      enum side side);

/* The change in `levels` ÷ `reference`, or in `levels` alone if that is NULL. `allowance` is the
 * standard deviation between two single runs that nothing inside either would show. */
struct contrast levels_contrast(const struct level *levels, const struct level *reference,
                                const struct comparison *comparison, double allowance);
