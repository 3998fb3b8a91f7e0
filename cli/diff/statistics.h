/* The arithmetic of confidence intervals, knowing nothing of frames. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    MAX_FREEDOM = 60
};

/* An estimated variance, and the degrees of freedom that it rests on. Zeroed, it is exactly 0. */
struct variance {
    double value;
    double looseness; /* value² ÷ degrees of freedom, which adds up (Welch and Satterthwaite) */
};

/* After ÷ before and its interval, as natural logarithms. The bounds may be infinite. */
struct change {
    bool is_known;
    double value, low, high;
};

/* Student's t for one confidence level, by degrees of freedom. */
struct confidence {
    double t[MAX_FREEDOM + 1];
};

/* `risk` is the chance that an interval misses, on both sides together. */
void confidence_init(struct confidence *confidence, double risk);
struct change change_around(double value, struct variance variance,
                            const struct confidence *confidence);

/* `freedom` may be INFINITY. */
struct variance variance_of(double value, double freedom);
double variance_freedom(struct variance variance);
void variance_add(struct variance *sum, struct variance more);
void variance_raise(struct variance *variance, double least);

/* These take `count` values in time order, with weights that add up to 1. */

/* Lowers the few values that stand far above the rest. Returns what their mean loses by it. */
double clip_outliers(double *values, const double *weights, size_t count);

/* Makes each value its weighted deviation from their mean. */
void centre_values(double *values, const double *weights, size_t count);

/* Of the sum of such deviations, where each may depend on the one before. Infinite if they are too
 * few. */
struct variance variance_of_series(const double *deviations, const double *weights, size_t count);

struct vote {
    double value, weight;
};

/* Halfway between the two middle values in a tie. Reorders the votes, of which there must be one.
 */
double weighted_median(struct vote *votes, size_t count);
