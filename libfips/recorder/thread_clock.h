/*
 * Where one thread's wall time goes. Each lap gives the time since the last to one activity.
 *
 * The thread's CPU clock tells running from waiting, but costs some thirty readings of the
 * monotonic one. So it is read only after a lap that was long; short ones are taken to have been
 * running, until a later reading shows otherwise.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum fips_activity {
    FIPS_IN_PROGRAM,
    FIPS_IN_CALL,
    FIPS_IN_WAITING_CALL, /* one that is meant to wait for the GPU */
    FIPS_IN_DRIVER_CALL,  /* one that waits only for the driver, such as for its compiler */
    FIPS_IN_SWAP,
    FIPS_IN_DRAIN, /* the serial method's glFinish */
    FIPS_IN_FIPS,
    FIPS_IN_OWN_CALL,  /* a query or flush of ours: running is our cost, but waiting is the driver's
                        */
    FIPS_IN_STATE_CALL /* in an audit, which accounts for its running time itself */
};

enum {
    FIPS_MAX_LONG_CALLS = 4,
    FIPS_LONG_CALL_NS = 1000000, /* no swap has that much work of its own to do */
    /* The GPU's clock is not the CPU's, and ticks coarsely on some drivers. */
    FIPS_CLOCK_TOLERANCE_NS = 100000
};

/* Only the GPU's timestamps can show what these were waiting for, if anything. */
struct fips_long_call {
    uint64_t start_ns, end_ns;
    uint64_t run_ns, wait_ns;
    uint32_t row; /* 0 for a call that has none */
};

/* The program has what these leave. A later reading may take time back, which makes one negative.
 */
struct fips_thread_time {
    int64_t sleep_ns, driver_ns, wait_ns, swap_wait_ns, drain_ns, fips_ns;
    int64_t preempted_ns;    /* within the program's and the driver's */
    uint64_t hidden_wait_ns; /* within wait_ns: in short laps, which gave it as running */
    uint64_t state_calls_ns; /* within the program's: what an audit has found to be the driver's */
    uint64_t start_ns;
    uint32_t long_call_count;
    struct fips_long_call long_calls[FIPS_MAX_LONG_CALLS];
};

/* Zeroed, it has not started. */
struct fips_thread_clock {
    uint32_t tid;
    uint64_t now_ns;      /* at the last lap */
    uint64_t long_ns;     /* a lap of this length pays for a reading of the CPU clock */
    uint64_t read_lap_ns; /* one of this length gets a reading; see fips_thread_clock_sharpen */
    uint64_t read_at_ns, read_cpu_ns;
    long sleeps;                                          /* voluntary context switches */
    uint64_t short_swap_ns, short_wait_ns, short_call_ns; /* since the reading */
    uint64_t active_ns,
        waited_ns; /* running, and waiting in calls; for the owner to take and clear */
    uint64_t laps; /* likewise */
    struct fips_thread_time time;
    struct fips_poll_times {
        uint64_t at_ns;
        int64_t sleep_ns, driver_ns, other_ns;
        bool was_repeat;
    } polled; /* how `time` stood after the last poll */
};

struct fips_lap {
    uint64_t start_ns, run_ns, wait_ns;
};

/* Does nothing if it has started. */
void fips_thread_clock_start(struct fips_thread_clock *clock, uint64_t cpu_clock_cost_ns);

/* While it is sharp, the clock finds even the shortest sleep in the lap that had it. */
static inline void fips_thread_clock_sharpen(struct fips_thread_clock *clock, bool is_sharp)
{
    const uint64_t shortest_sleep_ns = 5000;
    clock->read_lap_ns = is_sharp ? shortest_sleep_ns : clock->long_ns;
}

struct fips_lap fips_thread_clock_lap(struct fips_thread_clock *clock, enum fips_activity activity);

/* Call it after the lap that ends a poll of a fence or a query. If that repeats an earlier poll in
 * this frame, the thread was waiting for the GPU in between, whether it slept or spun. Returns the
 * time that has become such a wait. */
uint64_t fips_thread_clock_note_poll(struct fips_thread_clock *clock, bool is_repeat);

/* Keeps the longest few. */
void fips_thread_clock_note_long_call(struct fips_thread_clock *clock, struct fips_lap lap,
                                      uint32_t row);

/* The time since the last take. */
struct fips_thread_time fips_thread_clock_take(struct fips_thread_clock *clock);
