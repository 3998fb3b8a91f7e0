/* How a time changed from one side to the other. `timings` has one timing for each capture. */
#pragma once

#include "diff/comparison.h"

/* The logarithm of after ÷ before, without stalls. */
struct log_ratio {
    double value;
    double variance, freedom; /* the degrees of freedom that the variance rests on */
};

/* Of one row, or with NULL of no work. Free these results with free(). */
struct timing *timings_of_row(const struct comparison *comparison, const struct row *row);
struct timing *timings_of_total(const struct comparison *comparison, enum total total);

/* Adds a row, or with a `sign` of -1 takes it out. */
void timings_add(struct timing *timings, const struct comparison *comparison, const struct row *row,
                 int sign);

/* Each side's mean. */
void timings_mean_ms(const struct timing *timings, const struct comparison *comparison,
                     double ms[SIDE_COUNT]);

/* The change in `timings` ÷ `reference`, or in `timings` alone if that is NULL. `noise` is the
 * relative variance that the machine adds to one run (noise.h). Every interval comes from here. */
struct log_ratio timings_compare(const struct timing *timings, const struct timing *reference,
                                 const struct comparison *comparison, double noise);
