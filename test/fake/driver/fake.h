/* A GL driver that draws nothing, on a clock that moves only as scripted.
 *
 * As on hardware, calls gather in a batch that the GPU starts at the next flush and runs without
 * gaps. Each context has a GPU to itself. Every call is checked against the specifications, and all
 * work goes into a ledger: the truth that a profile is compared with. */
#pragma once

#include "gl.h"

#include <stdbool.h>

#pragma GCC visibility push(default)

enum fake_vendor {
    FAKE_INTEL = 1,
    FAKE_AMD = 2
};

struct fake_settings {
    const char *renderer;
    uint64_t finish_ns;      /* CPU cost of a glFinish with nothing to wait for. */
    uint64_t query_cpu_ns;   /* CPU cost of beginning, ending or stamping a query. */
    uint64_t query_gpu_ns;   /* GPU cost of the same, which no elapsed result includes. */
    uint64_t compile_ns;     /* CPU cost of a compile or a link. */
    uint64_t refresh_ns;     /* A swap returns at a multiple of this, unless it is 0. */
    unsigned latency_frames; /* Results come this many swaps late, or at a glFinish. */
    bool swap_ahead;         /* A swap waits for the frame before, not for its own. */
    unsigned elapsed_bits;   /* GL_QUERY_COUNTER_BITS, as reported. */
    unsigned timestamp_bits;
    unsigned true_bits; /* Where the timer really wraps. */
    bool no_timer;      /* No timer extension; desktop versions from 3.3 have timers anyway. */
    bool zero_timer;    /* Every result is 0. */
    bool absurd_first;  /* A context's first reading is 0, so its first span seems the uptime. */
    unsigned vendors;   /* Whose hardware counters there are. */
    unsigned most_monitors; /* Intel's handles. */
    bool unit_busy;         /* Another process has the hardware's counters. */
    bool jostle; /* Calls often yield the processor, so that threads interleave even on one. */
};

/* Change these only while no other thread is in the driver. */
struct fake_settings *fake_settings(void);

uint64_t fake_now_ns(void);
void fake_sleep(uint64_t ns);

/* What each of this thread's draws, clears, uploads and readbacks costs from now on. */
void fake_cost(uint64_t cpu_ns, uint64_t gpu_ns);

/* Raises GL_GPU_DISJOINT_EXT and falsifies the current context's unflushed timer readings. They
 * stay plausible, so only the flag gives them away. */
void fake_disjoint(void);

void fake_fail_next_link(void);

/* How busy the hardware counters find this thread's work from now on. */
void fake_busy(unsigned percent);

/* Leaves a GL error pending. Only a driver with a vendor's counters keeps errors. */
void fake_raise(GLenum error);

/* This thread's next invalid call is the program's own, and is not counted. A query call compiled
 * into a list needs this too, since a profiler must never do that. */
void fake_excuse_next(void);

enum fake_count {
    FAKE_INVALID_CALLS,   /* Each is also explained on stderr. So is glGetError, but for vendors. */
    FAKE_GETTERS,         /* Calls that return state, polls included. */
    FAKE_POLL_BATCHES,    /* Runs of glGetQueryObject* with no work or swap in between. */
    FAKE_UNFLUSHED_POLLS, /* Polls that made the driver flush. */
    FAKE_WAITS,           /* Reads or reuses of a query whose result was not ready. */
    FAKE_QUERY_CALLS,     /* Begins, ends and stamps. */
    FAKE_FINISHES,
    FAKE_LIVE_QUERIES,
    FAKE_MONITORS_MADE,
    FAKE_COUNTS
};

uint64_t fake_count(enum fake_count which);

/* The work done by one op, or by one link of one program. Times are those of fake_cost. */
struct fake_account {
    const char *op;
    GLuint program;
    _Alignas(8) _Atomic uint64_t calls, cpu_ns, gpu_ns;
    struct fake_account *next;
};

const struct fake_account *fake_ledger(void);

#pragma GCC visibility pop
