/* Makes a frame's account, and its whole GPU time, from what was clocked in it. */
#pragma once

#include "recorder/evidence.h"
#include "recorder/sampler.h"
#include "system/render_threads.h"

/* The CPU time of a software renderer's threads, frame by frame. */
struct fips_rasteriser_load {
    struct fips_render_threads *threads; /* may be NULL */
    struct fips_render_clocks clocks;
    double unread_ns, advanced_ns, busy_share; /* while frames are too short to read the threads */
};

/* What lasts from frame to frame. Valid when zeroed, but for the clocks' costs and the threads. */
enum {
    FIPS_KEPT_AUDITS = 3
};

/* What audits have shown of the calls that no other frame clocks. */
struct fips_state_calls {
    uint64_t audits;
    double latest_ns[FIPS_KEPT_AUDITS], latest_shares[FIPS_KEPT_AUDITS];
    double ns_per_draw, share; /* their medians */
    double last_running_ns;    /* of the frame before, which an audit's own cost does not blur */
};

struct fips_accountant {
    double call_cost_ns, clock_cost_ns, cpu_clock_cost_ns;
    struct fips_rasteriser_load rasterisers;
    /* Of the last audits: time off the CPU that only they can place, and the part that was in
     * calls.
     */
    double audited_ns, audited_wait_ns, audited_frame_ns;
    struct fips_state_calls state_calls;
    double spill_ns;
    struct fips_rate slowness; /* the wall time of drains, per `calls` of the threads' CPU time */
    struct fips_rate waited;   /* the time waited, per `calls` of GPU time, in undrained frames */
    double hidden_wait_share;  /* of the time in clocked calls */
    double drained_ns;         /* a frame's worth, lately */
    struct fips_draw_cost {
        float run_ns, wait_ns;
        uint8_t frames;
        bool is_undrained;
    } draw_costs[FIPS_MAX_POOLS + FIPS_MAX_ROWS]; /* by pool, and then by row */
};

/* For each cell that a context has counted. */
void fips_account_add_cell(struct fips_accountant *accountant, struct fips_evidence *evidence,
                           const struct fips_row *row, const struct fips_cell *cell,
                           bool was_drained);

/* When the frame ends. `time` is that of the thread that ended it. */
struct fips_frame_cost fips_account_close(struct fips_accountant *accountant,
                                          struct fips_frame *frame, struct fips_evidence *evidence,
                                          const struct fips_thread_time *time,
                                          const struct fips_plan *plan, double clocked_draw_ns);
