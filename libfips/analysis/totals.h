/* Sums frame records. Live tables, the final report and `fips report` all use it. These structures
 * are valid when zeroed, and hold no pointers. */
#pragma once

#include "analysis/cpu_totals.h"
#include "analysis/histogram.h"
#include "analysis/hitches.h"
#include "analysis/limiter.h"
#include "analysis/readings.h"
#include "analysis/trends.h"

struct fips_frame_totals {
    uint64_t first_number, last_number;
    struct fips_memory memory; /* after the last frame */
    /* From here on, all is summed. */
    uint64_t frames, timed_frames;
    uint64_t duration_ns, cost_ns;
    uint64_t idle_ns, idle_gaps, stopped_ns; /* within the duration */
    uint64_t dropped_spans, merged_programs, merged_details;
    uint64_t first_draws_ns;
    uint64_t ends[FIPS_END_COUNT];
    uint64_t methods[FIPS_METHOD_COUNT]; /* frames under each */
    /* Frame 0 is start-up, and is kept out of the frame times and of these: */
    uint64_t startup_ns;
    uint64_t steady_cost_ns; /* their time less their bare time; it wraps if that is negative */
    uint64_t account[FIPS_PART_COUNT], preempted_ns;
    uint64_t wait_ns[FIPS_OP_COUNT];     /* in the clocked calls of each op */
    uint64_t sleeps[FIPS_SLEEP_COUNT];   /* frames in which the launcher saw each */
    uint64_t linking_frames, compile_ns; /* the time includes links and first draws */
    uint64_t swap_intervals;             /* each frame's, taken as 1 or more */
    uint64_t listed_frames;              /* that list their GL functions */
    uint64_t gpu_frames, gpu_ns;         /* where the whole frame's GPU time is known */
    struct fips_limiter_sums limiter;
    union fips_counters counters;
};

void fips_frame_totals_add(struct fips_frame_totals *sum, const struct fips_frame_totals *more);

/* A frame that waits for less of its time may only be passing through the swap. */
#define FIPS_LEAST_SLACK_SHARE 0.03

enum {
    FIPS_MARK_BYTES = 256
};

/* Of every frame but frame 0, without fips's cost. */
struct fips_frame_times {
    struct fips_histogram all;
    struct fips_histogram busy; /* each frame's, less the time that it had to spare */
    /* Of the frames that had time to spare. These keep fips's cost, which a deadline absorbs. */
    struct fips_histogram slack;
};

void fips_frame_times_merge(struct fips_frame_times *sum, const struct fips_frame_times *more);

/* Consecutive frames. run.h cuts a run into these; other totals use only the first. */
struct fips_segment {
    uint64_t order;    /* later segments have larger ones */
    bool is_opening;   /* the first frames of a scene, in which it loads */
    double loading_ns; /* spent on compiling and uploading */
    char mark[FIPS_MARK_BYTES];
    struct fips_frame_totals sums;
    struct fips_hitches hitches;
    struct fips_thread_totals {
        uint64_t cpu_us, queued_us;
        uint64_t frames; /* those that it ended */
    } threads[FIPS_MAX_THREADS];
    struct fips_frame_times times;
};

static inline void fips_thread_totals_add(struct fips_thread_totals *sum,
                                          struct fips_thread_totals more)
{
    sum->cpu_us += more.cpu_us;
    sum->queued_us += more.queued_us;
    sum->frames += more.frames;
}

struct fips_totals {
    struct fips_frame_totals sums;
    uint64_t used_segments; /* a bit for each */
    struct fips_limiter_history limiter;
    struct fips_segment segments[FIPS_MAX_SEGMENTS];
    struct fips_strata strata;
    struct fips_tallies tallies;
    struct fips_cpu_totals cpu;
    struct fips_trends trends; /* only run.h adds to these */
};

/* Every cell's row must be in the catalog. */
void fips_totals_add(struct fips_totals *totals, unsigned segment,
                     const struct fips_catalog *catalog, const struct fips_frame *frame);

/* The same for totals of the latest frames, in one segment. They start afresh if frame numbers do.
 */
void fips_totals_add_latest(struct fips_totals *totals, const struct fips_catalog *catalog,
                            const struct fips_frame *frame);

/* Appends segment `from` to `into`, and frees it. */
void fips_totals_merge_segments(struct fips_totals *totals, const struct fips_catalog *catalog,
                                unsigned into, unsigned from);

/* Begins the next live report. What was measured stays as evidence, at less weight. */
void fips_totals_restart(struct fips_totals *totals);

void fips_totals_clear(struct fips_totals *totals);

/* `copy` must be zeroed. Touches only what is in use. */
void fips_totals_copy(struct fips_totals *copy, const struct fips_totals *totals);

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `index`. */
#define FIPS_EACH_SEGMENT(index, bits)                                                             \
    for (unsigned index = 0; (index) < FIPS_MAX_SEGMENTS; (index)++)                               \
        if ((uint64_t)(bits) >> (index)&1)
/* NOLINTEND(bugprone-macro-parentheses) */
