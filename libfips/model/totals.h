/*
 * The aggregator: sums frame records. Live tables, the final report and `fips report` all use it.
 *
 * These structures are valid when zeroed, hold no pointers, and have one layout in 32- and 64-bit
 * processes, because the launcher reads them from shared memory.
 */
#pragma once

#include "model/catalog.h"
#include "model/estimate.h"
#include "model/frame_times.h"
#include "model/readings.h"

struct fips_frame_totals {
    uint64_t frames, timed_frames;
    uint64_t first_number, last_number;
    uint64_t duration_ns, cost_ns;
    uint64_t startup_ns; /* frame 0, which is kept out of the frame times */
    uint64_t dropped_spans, merged_programs, merged_details;
    struct fips_memory memory; /* after the last frame */
    uint64_t ends[FIPS_END_COUNT];
    uint64_t methods[FIPS_METHOD_COUNT]; /* frames under each */
    union fips_counters counters;
};

struct fips_totals {
    struct fips_frame_totals sums;
    struct fips_frame_times undisturbed, slowed;
    uint64_t used_count;
    uint32_t used[FIPS_MAX_ROWS];
    struct fips_estimate rows[FIPS_MAX_ROWS];
    struct fips_tallies tallies;
};

/* The whole run of one process. */
struct fips_run {
    struct fips_catalog catalog;
    struct fips_totals totals;
};

/* Every cell's row must be in the catalog. */
void fips_totals_add(struct fips_totals *totals, const struct fips_catalog *catalog,
                     const struct fips_frame *frame);

/* Begins the next live report. */
void fips_totals_restart(struct fips_totals *totals);

/* At a program's first swap: the frames so far were only the start of frame 0. `keep` is false if
 * that frame is not being recorded. */
void fips_totals_merge_startup(struct fips_totals *totals, bool keep);
void fips_run_merge_startup(struct fips_run *run, bool keep);
