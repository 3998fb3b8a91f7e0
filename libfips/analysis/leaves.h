/* The finest division of a process's time that it recorded. Every view is a grouping of these. */
#pragma once

#include "analysis/summary.h"

/* Totals over the run, not means. */
struct fips_leaf {
    const struct fips_row *row;
    double gpu_ns, cpu_ns, calls;
    double first_use_ns;        /* part of gpu_ns */
    double variance, unseen_ns; /* as in struct fips_estimate */
    double timed_calls;
    struct fips_rate gpu_rate, cpu_rate; /* likewise */
    uint64_t timed_frames;
    bool has_gpu, has_cpu;
};

/* One leaf per row, or with `by_site` per call stack of each row that has any. Free the result
 * with free(). NULL when out of memory. `unattributed_ns` may be NULL. */
struct fips_leaf *fips_leaves_build(const struct fips_source *source, bool by_site, size_t *count,
                                    double *unattributed_ns);
