#include "analysis/histogram.h"

#include "base/util.h"

enum {
    STEP_BITS = 7,
    RESOLUTION_BITS = 6
};

static size_t bucket_of(uint64_t ns)
{
    uint64_t steps = ns >> RESOLUTION_BITS;
    if (steps >> STEP_BITS == 0)
        return (size_t)steps;
    int octave = 63 - __builtin_clzll(steps) - STEP_BITS;
    size_t bucket = ((size_t)octave << STEP_BITS) + (size_t)(steps >> octave);
    return FIPS_MIN(bucket, FIPS_HISTOGRAM_BUCKETS - 1);
}

static double bucket_mean(const struct fips_histogram *histogram, size_t bucket)
{
    return (double)histogram->buckets[bucket].sum_ns / (double)histogram->buckets[bucket].count;
}

static uint64_t rank_of(const struct fips_histogram *histogram, double fraction)
{
    /* Rounds up, but not past a product such as 0.99 * 100 that is whole on paper. */
    uint64_t rank = (uint64_t)(fraction * (double)histogram->count + 0.999999);
    return FIPS_MAX(rank, 1);
}

void fips_histogram_add(struct fips_histogram *histogram, uint64_t ns)
{
    size_t bucket = bucket_of(ns);
    histogram->buckets[bucket].count++;
    histogram->buckets[bucket].sum_ns += ns;
    histogram->min_ns = histogram->count++ ? FIPS_MIN(histogram->min_ns, ns) : ns;
    histogram->sum_ns += ns;
    histogram->max_ns = FIPS_MAX(histogram->max_ns, ns);
}

void fips_histogram_merge(struct fips_histogram *sum, const struct fips_histogram *more)
{
    if (!more->count)
        return;
    sum->min_ns = sum->count ? FIPS_MIN(sum->min_ns, more->min_ns) : more->min_ns;
    for (size_t i = bucket_of(more->min_ns), last = bucket_of(more->max_ns); i <= last; i++) {
        sum->buckets[i].count += more->buckets[i].count;
        sum->buckets[i].sum_ns += more->buckets[i].sum_ns;
    }
    sum->count += more->count;
    sum->sum_ns += more->sum_ns;
    sum->max_ns = FIPS_MAX(sum->max_ns, more->max_ns);
}

/* Touches only the buckets in use, so that the others' pages stay unmapped. */
void fips_histogram_clear(struct fips_histogram *histogram)
{
    for (size_t i = bucket_of(histogram->min_ns);
         histogram->count && i <= bucket_of(histogram->max_ns); i++)
        histogram->buckets[i].count = histogram->buckets[i].sum_ns = 0;
    histogram->count = histogram->sum_ns = histogram->min_ns = histogram->max_ns = 0;
}

double fips_histogram_percentile(const struct fips_histogram *histogram, double fraction)
{
    uint64_t rank = rank_of(histogram, fraction), seen = 0;
    for (size_t i = bucket_of(histogram->min_ns); i <= bucket_of(histogram->max_ns); i++)
        if ((seen += histogram->buckets[i].count) >= rank)
            return bucket_mean(histogram, i);
    return 0;
}

uint64_t fips_histogram_between(const struct fips_histogram *histogram, double least_ns,
                                double most_ns, double *sum_ns)
{
    uint64_t count = 0;
    *sum_ns = 0;
    for (size_t i = bucket_of(histogram->min_ns); i <= bucket_of(histogram->max_ns); i++) {
        if (histogram->buckets[i].count && bucket_mean(histogram, i) >= least_ns &&
            bucket_mean(histogram, i) <= most_ns) {
            count += histogram->buckets[i].count;
            *sum_ns += (double)histogram->buckets[i].sum_ns;
        }
    }
    return count;
}

double fips_histogram_tail_mean(const struct fips_histogram *histogram, double fraction)
{
    uint64_t wanted = rank_of(histogram, fraction), left = wanted;
    double sum = 0;
    for (size_t i = bucket_of(histogram->max_ns) + 1; left && i-- > 0;) {
        uint64_t taken = FIPS_MIN(left, histogram->buckets[i].count);
        if (taken)
            sum += (double)taken * bucket_mean(histogram, i);
        left -= taken;
    }
    return sum / (double)wanted;
}
