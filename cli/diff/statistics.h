/* The arithmetic of confidence intervals, knowing nothing of frames. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    MAX_FREEDOM = 60 /* beyond this, Student's t shrinks by under 4% */
};

/* After ÷ before and its interval, as natural logarithms. The bounds may be infinite. */
struct change {
    bool is_known;
    double value, low, high;
};

/* Student's t for one confidence timing, by degrees of freedom. */
struct confidence {
    double t[MAX_FREEDOM + 1];
};

/* `risk` is the chance that an interval misses, on both sides together. */
void confidence_init(struct confidence *confidence, double risk);

/* Half the width of the interval for a variance that rests on `freedom` degrees of freedom. */
double confidence_margin(const struct confidence *confidence, double variance, double freedom);

/* These take `count` values in time order, with weights that add up to 1. */

/* Lowers the few values that stand far above the rest. Returns what their mean loses by it. */
double clip_outliers(double *values, const double *weights, size_t count);

/* Subtracts their mean from each. */
void centre_values(double *values, const double *weights, size_t count);

/* Of values that have been centred. Infinite if they are too few. */
double variance_of(const double *deviations, const double *weights, size_t count);

/* The variance of the mean of such values. Where neighbours are similar, their covariance adds to
 * it (Newey and West), as it would when resampling stretches of consecutive values. */
double variance_of_mean(const double *deviations, const double *weights, size_t count);

struct vote {
    double value, weight;
};

/* Halfway between the two middle values in a tie. Reorders the votes, of which there must be one.
 */
double weighted_median(struct vote *votes, size_t count);
