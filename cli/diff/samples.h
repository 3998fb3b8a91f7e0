/* One capture reduced to what a comparison needs. Every figure is the analysis's, for the selected
 * frames; the same figures for blocks of those frames show how much they vary. */
#pragma once

#include "diff/identity.h"
#include "diff/selection.h"

enum {
    MAX_BLOCKS = 20
};

/* A time in one capture. Timings can be added, and a zeroed one is that of no work. */
struct timing {
    double ms;        /* per frame */
    double stalls_ms; /* the part of `ms` by which a few blocks stand far above the rest */
    double deviations[MAX_BLOCKS]; /* each block's time less the mean, both without stalls */
    double variance; /* of `ms`, from calls that were timed too seldom for the blocks to show it */
};

static inline double timing_steady_ms(const struct timing *timing)
{
    return timing->ms - timing->stalls_ms;
}

enum total {
    TOTAL_GPU,
    TOTAL_UNATTRIBUTED,
    TOTAL_FRAME,
    TOTAL_BUSY,    /* the busiest thread's part of it */
    TOTAL_ACCOUNT, /* one for each enum fips_part */
    TOTAL_P50 = TOTAL_ACCOUNT + FIPS_PART_COUNT,
    TOTAL_P99,
    TOTAL_SLOWEST, /* the mean of the longest 1% of frames */
    TOTAL_COUNT
};

/* One row. */
struct series {
    struct identity identity;
    struct timing gpu;
    double calls; /* per frame */
    double model_variance;
    uint32_t timed_blocks; /* a bit for each */
    bool is_timed;
    bool has_children; /* a group, whose figures include those of other rows */
};

/* A sampled function's own time, on all threads. */
struct function_series {
    uint64_t key; /* of its name and module, which outlast a rebuild */
    char *name;   /* printable */
    struct timing cpu;
    double samples;
};

struct samples {
    struct selection selection;
    char *renderer, *verdict, *worst_hitch; /* the hitch is "" if there is none */
    enum fips_method method;
    enum fips_limit limit;
    struct fips_pacing pacing;
    struct fips_frame_totals sums;
    uint64_t hitches;
    bool has_account, has_whole_gpu, has_key, has_spinning_thread;
    size_t block_count;
    double weights[MAX_BLOCKS]; /* each block's share of the frames */
    struct timing totals[TOTAL_COUNT];
    struct series *series;
    size_t series_count;
    struct function_series *functions; /* only those large enough to compare */
    size_t function_count;
    double sample_ms; /* what one sample adds to a time; 0 if the capture has none */
};

/* Reads `first` again, for the frames of samples->selection. `target_fps` may be 0. False after a
 * complaint. */
bool samples_load(struct samples *samples, const struct capture *first,
                  const struct fips_view *view, double target_fps);
void samples_free(struct samples *samples);
