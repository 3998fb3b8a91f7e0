/*
 * Rows' times in a part of a run.
 *
 * The whole run's estimate of each stratum is spread over its frames: timed calls as measured, and
 * the others in step with the timed calls just before them. So a row that was timed only outside
 * the part keeps its time, and the figures of adjacent parts add up.
 */
#pragma once

#include "analysis/leaves.h"

/* The estimate of a whole run, stratum by stratum. */
struct fips_prices;

/* The arguments must outlive it. NULL when out of memory. */
struct fips_prices *fips_prices_create(const struct fips_catalog *catalog,
                                       const struct fips_totals *whole);
void fips_prices_destroy(struct fips_prices *prices);

/* Adds segment `own` of the part, which is from `segment` of the run, to `leaves`: one for each row
 * of the catalog, zeroed at first. An unused one has no `row`. Adds the frames' whole GPU time to
 * `gpu_ns`. False when out of memory. */
bool fips_prices_apply(const struct fips_prices *prices, const struct fips_strata *part,
                       unsigned own, unsigned segment, bool by_site, struct fips_leaf *leaves,
                       double *gpu_ns);

/* fips_leaves_build, for a source that has a `whole`. */
struct fips_leaf *fips_prices_leaves(const struct fips_source *source, bool by_site, size_t *count,
                                     double *unattributed_ns);
