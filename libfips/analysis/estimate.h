/*
 * The one estimator of rows' times: tables, reports and `fips top` all use it.
 *
 * Every frame's whole GPU time is known, and spans only divide it. Timed calls count as measured.
 * Each other call gets the share of its frame that timed calls of its row had in frames of the same
 * level (strata.h). What that cannot explain is unattributed. docs/timing.md has the details.
 */
#pragma once

#include "analysis/strata.h"

/* One row over some segments. Times are totals. */
struct fips_estimate {
    double calls, timed_calls, timed_frames, clocked_calls;
    double gpu_ns, cpu_ns;
    double measured_gpu_ns, measured_cpu_ns;
    double first_use_ns;   /* part of gpu_ns */
    double guessed_ns;     /* likewise: that of the untimed calls */
    double variance;       /* of gpu_ns, from sampling */
    double unseen_ns;      /* time of frames never timed, which may be this row's */
    double unpriced_calls; /* left out of gpu_ns, for want of any timed call like them */
    double uncosted_calls; /* left out of cpu_ns likewise */
    struct fips_rate gpu_rate, cpu_rate; /* weighted, and without the first use */
    bool is_used;
};

struct fips_estimates {
    struct fips_estimate *rows; /* by id; free with free() */
    double unattributed_ns;
};

/* `segments` has a bit for each to include. The others still lend their prices. False when out of
 * memory. */
bool fips_estimate(struct fips_estimates *estimates, const struct fips_strata *strata,
                   const struct fips_catalog *catalog, uint64_t segments);

/* The same for all segments, with an entry for each stratum and not for each row. */
bool fips_estimate_strata(struct fips_estimates *estimates, const struct fips_strata *strata,
                          const struct fips_catalog *catalog);

/* Weighted prices per call of one row, from all segments. */
void fips_estimate_rates(const struct fips_strata *strata, uint32_t row, struct fips_rate *gpu,
                         struct fips_rate *cpu);
