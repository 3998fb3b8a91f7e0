/* What one context has counted since it last handed over to the recorder. Needs no lock. */
#pragma once

#include "records/catalog.h"
#include "records/frame.h"

struct fips_counts_tables {
    uint32_t used[FIPS_MAX_ROWS];
    struct fips_cell cells[FIPS_MAX_ROWS]; /* by row; in use once its `row` is set */
};

/* How a context's whole GPU time in a frame is known. */
enum fips_gpu_source {
    FIPS_GPU_UNKNOWN,
    FIPS_GPU_BY_TIMESTAMPS,
    FIPS_GPU_BY_THREADS,      /* a software renderer's */
    FIPS_GPU_BY_SOME_THREADS, /* the same, under a layer that has more */
    FIPS_GPU_INLINE           /* a software renderer that works in the calls */
};

static inline bool fips_gpu_is_software(enum fips_gpu_source source)
{
    return source > FIPS_GPU_BY_TIMESTAMPS;
}

/* What measuring took, and what it found beyond the cells. All are sums. */
struct fips_costs {
    uint64_t spans, spans_ns;
    uint64_t unclocked_ns;         /* the part of spans_ns that is an estimate */
    uint64_t gpu_ns, spans_gpu_ns; /* likewise, on the GPU: all that we add, and the spans' part */
    uint64_t extra_ns;             /* for what the user asked for besides, such as thumbnails */
    uint64_t stalls;               /* times that such work held up the GPU, or waited for it */
    uint64_t frame_end_ns;         /* what ending the last frame took */
    uint64_t full_calls, quick_calls, laps;
    uint64_t flush_ns;
    uint64_t flushes, isolated_spans;           /* our own flushes keep those free of idle time */
    uint64_t counted_calls;                     /* by an audit */
    uint64_t audited_calls, audited_wait_ns;    /* those that only the audit clocked */
    uint64_t drains, drained_work_ns, spill_ns; /* the spill was earlier frames' work */
    uint64_t wakings_ns;                        /* the render threads' time that was no work */
    uint64_t drained_cpu_ns, drained_wall_ns;   /* their work, by each clock */
    uint64_t compute_ns; /* a software renderer's dispatches, which those threads do not run */
};

struct fips_counts {
    struct fips_counts_tables *tables;
    size_t used_count;
    union fips_counters counters;
    uint32_t tid; /* of the thread that hands them over */
    enum fips_method method;
    enum fips_gpu_source source;
    bool lacks_gpu_time, may_retime;
    struct fips_costs costs;
    uint64_t changes;
    struct fips_blame links, first_draws;
    uint64_t awaited_spans, awaited_intervals, awaited_samples, dropped_spans;
    const struct fips_frame_span *timeline; /* with --timeline; borrowed until the hand-over */
    uint64_t timeline_count, timeline_omitted;
};

bool fips_counts_init(struct fips_counts *counts);
void fips_counts_free(struct fips_counts *counts);
void fips_counts_clear(struct fips_counts *counts);

/* Valid until the counts are cleared. */
static inline struct fips_cell *fips_counts_cell(struct fips_counts *counts, uint32_t row)
{
    struct fips_cell *cell = &counts->tables->cells[row];
    if (!cell->row)
        cell->row = counts->tables->used[counts->used_count++] = row;
    return cell;
}
