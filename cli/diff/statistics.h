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

/* Of the sum of deviations in time order, where each may depend on the one before. Only
 * `informative` of them count towards the degrees of freedom. Infinite if those are too few. */
struct variance variance_of_series(const double *deviations, size_t count, size_t informative);

struct vote {
    double value, weight;
};

/* Halfway between the two middle values in a tie. Reorders the votes, of which there must be one.
 */
double weighted_median(struct vote *votes, size_t count);
