/* Durations in fixed space. Buckets are under 1% wide and remember their mean. */
#pragma once

#include <stdint.h>

enum {
    FIPS_HISTOGRAM_BUCKETS = 128 * 26
};

struct fips_histogram {
    uint64_t count, sum_ns, min_ns, max_ns;
    struct {
        uint64_t count, sum_ns;
    } buckets[FIPS_HISTOGRAM_BUCKETS];
};

void fips_histogram_add(struct fips_histogram *histogram, uint64_t ns);
void fips_histogram_merge(struct fips_histogram *sum, const struct fips_histogram *more);
void fips_histogram_clear(struct fips_histogram *histogram);

/* The least duration that `fraction` of all do not exceed (nearest rank). 0 if empty. */
double fips_histogram_percentile(const struct fips_histogram *histogram, double fraction);

/* Of the durations from `least_ns` to `most_ns`: their number, and their sum. */
uint64_t fips_histogram_between(const struct fips_histogram *histogram, double least_ns,
                                double most_ns, double *sum_ns);

/* The mean of the longest `fraction` of the durations, at least one. 0 if empty. */
double fips_histogram_tail_mean(const struct fips_histogram *histogram, double fraction);
