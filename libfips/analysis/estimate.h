/*
 * The one estimate of untimed calls: tables, reports, the page, `fips top` and `fips diff` use it.
 *
 * Every frame's whole GPU time is known, and spans only divide it. Timed calls count as measured.
 * Each other call gets the share of its frame that timed calls of its row had in frames of the same
 * level (strata.h). What that cannot explain is unattributed. docs/internals/timing.md has the
 * details.
 */
#pragma once

#include "analysis/strata.h"

/* The calls of one stratum, timed or not. Times are totals. */
struct fips_stratum_estimate {
    double gpu_ns, cpu_ns;
    double first_use_ns; /* part of gpu_ns */
    double guessed_ns;   /* likewise: that of the untimed calls */
    double variance;     /* of gpu_ns, from sampling */
    double unseen_ns;    /* time of frames never timed, which may be this stratum's */
    /* Left out of those times, since no call like them was ever measured. */
    double unknown_gpu_calls, unknown_cpu_calls;
};

struct fips_estimate {
    const struct fips_catalog *catalog;
    const struct fips_strata *strata;
    struct fips_stratum_estimate *of_strata; /* in the order of `strata->all` */
};

/* The arguments must outlive it. False when out of memory. Free it in either case. */
bool fips_estimate_init(struct fips_estimate *estimate, const struct fips_strata *strata,
                        const struct fips_catalog *catalog);
void fips_estimate_free(struct fips_estimate *estimate);

/* One row's weighted time and calls, from all segments. */
void fips_estimate_rates(const struct fips_strata *strata, uint32_t row, struct fips_rate *gpu,
                         struct fips_rate *cpu);
