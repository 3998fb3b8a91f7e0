/* Averages that a few outliers do not move. Each sorts its values, of which there must be some. */
#pragma once

#include <stddef.h>

double fips_median(double *values, size_t count);

/* The mean of the middle half. */
double fips_interquartile_mean(double *values, size_t count);
