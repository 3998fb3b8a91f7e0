/*
 * Reads the CPU clocks of all the process's threads, as often as a thousandth of its time pays for.
 * The process's own clock shows when a thread has worked that is not known yet, and only then is
 * /proc searched. All calls need the recorder's lock.
 */
#pragma once

#include "recorder/sink.h"
#include "recorder/thread_clock.h"
#include "system/sandbox.h"
#include "system/tasks.h"

/* Valid when zeroed, but for the first five. */
struct fips_thread_loads {
    struct fips_catalog *catalog;
    const struct fips_sinks *sinks;
    const struct fips_driver_births *births; /* may be NULL */
    struct fips_sandbox *sandbox;            /* likewise */
    uint64_t cpu_clock_cost_ns;

    uint32_t live_count;
    uint16_t render_thread;
    uint64_t read_at_ns, next_reading_ns, next_search_ns;
    uint64_t queues_read_at_ns, next_queue_reading_ns;
    uint64_t process_ns;    /* its clock at the last reading */
    int64_t unexplained_ns; /* the part of that which no thread's clock has shown */
    double driver_share;    /* the busiest driver thread's, between the last two readings */
    bool is_hurried;        /* the last search came out of turn */
    bool has_glthread, follows_render_queue;
    struct fips_thread_meter {
        uint64_t cpu_ns, unlisted_ns;
        uint64_t named_at_ns, queue_read_at_ns; /* by its CPU clock */
        uint64_t queued_ns, unlisted_queued_ns;
        double queued_share; /* of the time between the last two readings of the queues */
        bool is_live;
    } meters[FIPS_MAX_THREADS];
};

/* Looks for threads at once. Whether any takes over GL calls. */
bool fips_thread_loads_start(struct fips_thread_loads *loads);

/* That thread has handed over GPU work for the frame. */
void fips_thread_loads_count_calls(struct fips_thread_loads *loads, struct fips_frame *frame,
                                   uint32_t tid, uint64_t calls);

/* Sets the frame's threads, as it ends. `clock` is that of the thread that ends it, or NULL.
 * Returns for how long in it the busiest thread that takes over GL calls ran or was ready to. */
uint64_t fips_thread_loads_close(struct fips_thread_loads *loads, struct fips_frame *frame,
                                 const struct fips_thread_clock *clock);
