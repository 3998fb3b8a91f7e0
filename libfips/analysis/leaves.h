/*
 * Leaves: the finest division of a process's time that it recorded. Every view groups them.
 *
 * They share out the whole run's estimate. A part of the run gets its timed calls as measured, and
 * the others in step with the timed calls just before them. So a row that was timed only outside
 * the part keeps its time, and the figures of adjacent parts add up.
 */
#pragma once

#include "analysis/estimate.h"
#include "analysis/summary.h"

/* Totals, not means. */
struct fips_leaf {
    const struct fips_row *row;
    double gpu_ns, cpu_ns, calls;
    double first_use_ns, variance, unseen_ns; /* as in struct fips_stratum_estimate */
    double timed_calls;
    uint64_t timed_frames;
    bool has_gpu, has_cpu;
};

/* One leaf per row, or with `by_site` per call stack of each row that has any. Free the result
 * with free(). NULL when out of memory. `unattributed_ns` may be NULL. */
struct fips_leaf *fips_leaves_build(const struct fips_source *source, bool by_site, size_t *count,
                                    double *unattributed_ns);

/* For a caller with many parts of one run. Adds segment `own` of `part`, which is from `segment` of
 * the run, to `leaves`: one for each row of the catalog, zeroed at first. An unused one has no
 * `row`. Adds the frames' whole GPU time to `gpu_ns`. False when out of memory. */
bool fips_leaves_add(const struct fips_estimate *estimate, const struct fips_strata *part,
                     unsigned own, unsigned segment, bool by_site, struct fips_leaf *leaves,
                     double *gpu_ns);
