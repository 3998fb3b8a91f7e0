/* What is known of a frame beyond its record, until its account is final. */
#pragma once

#include "recorder/counts.h"
#include "recorder/thread_clock.h"

enum {
    FIPS_MAX_BUSY_INTERVALS = 8
};

/* When the GPU was working, on the CPU's clock. */
struct fips_busy_intervals {
    size_t count; /* ever added; the latest are kept */
    struct fips_interval {
        uint64_t start_ns, end_ns;
        uint64_t queries_ns; /* fips's part of it */
        uint64_t issued_ns;  /* when its calls had all been made */
    } all[FIPS_MAX_BUSY_INTERVALS];
};

static inline void fips_busy_intervals_add(struct fips_busy_intervals *busy,
                                           struct fips_interval interval)
{
    busy->all[busy->count++ % FIPS_MAX_BUSY_INTERVALS] = interval;
}

struct fips_evidence {
    enum fips_gpu_source source;
    bool lacks_gpu_time;       /* some of its work is in no timestamp interval */
    bool may_retime;           /* later frames can time its rows in batches of their own */
    bool has_glthread;         /* so any call may wait for an earlier one */
    bool is_vsync_off;         /* as the program asked, which the user's settings can overrule */
    uint64_t driver_thread_ns; /* see fips_thread_loads_close */
    struct fips_costs costs;
    double calls_ns;                        /* running in GPU calls */
    double inline_ns;                       /* in all other calls but compiling, waits too */
    double unclocked_ns, unclocked_wait_ns; /* in calls that were not clocked, as estimated */
    double draws_wait_ns;                   /* in clocked draws */
    uint64_t clocked_draws, drained_draws;  /* the second were clocked for serial spans */
    struct fips_busy_intervals busy;
    uint32_t long_call_count;
    struct fips_long_call long_calls[FIPS_MAX_LONG_CALLS];
};

static inline bool fips_long_call_is_swap(const struct fips_catalog *catalog,
                                          const struct fips_long_call *call)
{
    return call->row && catalog->rows[call->row].op == FIPS_OP_SWAP;
}

/* Whether it is an upload with enough bytes to explain its running time. */
static inline bool fips_long_call_converts(const struct fips_catalog *catalog,
                                           const struct fips_frame *frame,
                                           const struct fips_long_call *call)
{
    const uint64_t slowest_byte_ns = 50; /* 20 MB/s; a slower upload is spinning for the GPU */
    return call->row && fips_op_traits[catalog->rows[call->row].op] & FIPS_UPLOADS &&
           call->run_ns <= slowest_byte_ns * (frame->counters.buffer_upload_bytes +
                                              frame->counters.texture_upload_bytes);
}

/* Moves time between two parts of an account, and returns how much there was to move. */
static inline uint64_t fips_account_move(struct fips_frame *frame, enum fips_account_part from,
                                         enum fips_account_part to, double ns)
{
    uint64_t moved_ns = (uint64_t)FIPS_MAX(FIPS_MIN(ns, (double)frame->account[from]), 0);
    frame->account[from] -= moved_ns;
    frame->account[to] += moved_ns;
    return moved_ns;
}

/* After the account's `fips` part has changed. */
static inline void fips_account_note_cost(struct fips_frame *frame)
{
    const double noticeable_share = 0.03; /* the capture format's meaning of `slowed` */
    frame->cost_ns = frame->account[FIPS_PART_FIPS];
    frame->slowed = (double)frame->cost_ns > noticeable_share * (double)frame->duration_ns;
}
