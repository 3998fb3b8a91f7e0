/* Makes a frame's account, and its whole GPU time, from what was clocked in it. */
#pragma once

#include "recorder/part.h"
#include "recorder/sampler.h"
#include "recorder/thread_clock.h"
#include "system/render_threads.h"

enum {
    FIPS_MAX_BUSY_INTERVALS = 8
};

/* When the GPU was working, on the CPU's clock. */
struct fips_busy_intervals {
    size_t count; /* ever added; the latest are kept */
    struct fips_interval {
        uint64_t start_ns, end_ns;
        uint64_t queries_ns; /* fips's part of it */
    } all[FIPS_MAX_BUSY_INTERVALS];
};

/* What a frame's parts and results say beyond its record. */
struct fips_evidence {
    enum fips_gpu_source source;
    bool lacks_gpu_time; /* some of its work is in no timestamp interval */
    struct fips_part_costs costs;
    double calls_ns;                        /* running in GPU calls */
    double inline_ns;                       /* in all other calls but compiling, waits too */
    double unclocked_ns, unclocked_wait_ns; /* in draws, as estimated */
    uint64_t clocked_draws, drained_draws;  /* the second were clocked for serial spans */
    struct fips_busy_intervals busy;
    uint32_t long_call_count;
    struct fips_long_call long_calls[FIPS_MAX_LONG_CALLS];
};

/* What lasts from frame to frame. Valid when zeroed, but for the first two. */
struct fips_accountant {
    struct fips_render_threads *threads; /* may be NULL */
    double clock_cost_ns, cpu_clock_cost_ns;
    struct fips_render_clocks clocks;
    double unread_ns, advanced_ns, busy_share; /* while frames are too short to read the threads */
    double spill_ns;
    struct fips_rate slowness; /* the wall time of drains, per `calls` of the threads' CPU time */
    struct fips_rate waited;   /* the time waited, per `calls` of GPU time, in undrained frames */
    double hidden_wait_share;  /* of the time in clocked calls */
    uint64_t early_wait_ns;    /* that no frame has been spared yet */
    double drained_ns;         /* a frame's worth, lately */
    struct fips_busy_intervals busy;
    struct fips_draw_cost {
        float run_ns, wait_ns;
        uint8_t frames;
        bool is_undrained;
    } draw_costs[FIPS_MAX_POOLS + FIPS_MAX_ROWS]; /* by pool; under --by draw, by row */
};

/* For each cell of a part. */
void fips_account_add_cell(struct fips_accountant *accountant, struct fips_evidence *evidence,
                           const struct fips_row *row, const struct fips_cell *cell,
                           bool was_drained);

void fips_busy_intervals_add(struct fips_busy_intervals *busy, struct fips_interval interval);

/* When the frame ends. `time` is that of the thread that ended it. */
struct fips_frame_cost fips_account_close(struct fips_accountant *accountant,
                                          struct fips_frame *frame, struct fips_evidence *evidence,
                                          const struct fips_thread_time *time,
                                          double clocked_draw_ns);

/* When its timestamps are in: tells waiting for the GPU from waiting for the display, and from
 * working. Frames must come in order. */
void fips_account_settle(struct fips_accountant *accountant, const struct fips_catalog *catalog,
                         struct fips_frame *frame, const struct fips_evidence *evidence);
