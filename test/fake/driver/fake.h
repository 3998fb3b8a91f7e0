/* A GL driver that draws nothing, on a clock that moves only as scripted.
 *
 * As on hardware, calls gather in a batch that the GPU starts at the next flush and runs without
 * gaps. Every call is checked against the specifications, and all work goes into a ledger: the
 * truth that a profile is compared with. By default costs add exactly and each context has a GPU to
 * itself; the settings bring in what makes real drivers hard to measure. */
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
    uint64_t flush_ns;       /* CPU cost of submitting a batch that holds anything. */
    uint64_t compile_ns;     /* CPU cost of a compile or a link. */
    uint64_t refresh_ns;     /* A swap returns at a multiple of this, unless its interval is 0. */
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

    /* Noise. A thread's costs vary in the same way with and without a profiler. */
    uint64_t seed;
    unsigned gpu_noise_percent;  /* A cost is off by up to this much, either way. At most 100. */
    unsigned cpu_noise_percent;  /* The same, for calls and for fake_work. */
    unsigned gpu_tail_per_mille; /* So many costs are 2 to 50 times as large, on a power law. */
    unsigned cpu_tail_per_mille;

    /* The GPU. */
    unsigned overlap_percent; /* An elapsed query includes this much of the batch's last work. */
    unsigned batch_calls;     /* A batch is flushed once it holds this much work. 0: no limit. */
    uint64_t swap_gpu_ns;     /* The swap's own work, which the ledger has as the op "swap". */
    uint64_t latency_ns;      /* Results come this long after the work, or at a glFinish. */
    bool one_gpu;             /* The batches of all contexts take turns. Not for racing threads. */

    /* As in Mesa's iris, dispatches gather in a second batch, which holds no queries. A flush
     * submits it after the first. Only work, or a glWaitSync, keeps later queries behind it. */
    bool compute_batch;
    bool draws_need_compute; /* Other work reads what it wrote, and so submits it at once. */

    /* Waits. */
    unsigned queue_batches; /* Work waits to start a batch while so many are unfinished. */
    bool upload_waits;      /* glTexSubImage2D drains the GPU, if the last draw had that texture. */
    bool blit_waits;        /* glBlitFramebuffer drains the GPU first. */
    bool spin_for_gpu;      /* Waiting for the GPU runs the thread's CPU clock. */
    bool spin_for_display;  /* So does waiting for a refresh. */

    uint64_t cpu_clock_ns; /* CPU cost of reading CLOCK_THREAD_CPUTIME_ID. */
};

/* Change these only while no other thread is in the driver. */
struct fake_settings *fake_settings(void);

uint64_t fake_now_ns(void);

/* A reading of this thread's CPU clock. */
uint64_t fake_read_cpu_clock(void);

/* The program passes time outside GL: off the processor, or on it. */
void fake_sleep(uint64_t ns);
void fake_work(uint64_t ns);

/* The scheduler gives this thread's processor to another for so long. */
void fake_preempt(uint64_t ns);

/* How often this thread has given up its processor, to sleep or to wait. */
uint64_t fake_sleeps(void);

/* What a thread's time goes on. With one thread, the parts add up to the wall time. */
enum fake_part {
    FAKE_PROGRAM,
    FAKE_SLEEP,
    FAKE_DRIVER,
    FAKE_GPU_WAIT,
    FAKE_DISPLAY_WAIT, /* For a refresh, even if the GPU is busy meanwhile. */
    FAKE_MEASURING,    /* Query calls and reads of the CPU clock, whoever makes them. */
    FAKE_PARTS
};

/* This thread's, so far. */
uint64_t fake_spent_ns(enum fake_part part);

/* The GPU time of all calls so far, run or still queued. Overlap counts once, and the cost of
 * queries not at all. */
uint64_t fake_gpu_busy_ns(void);

/* The next of a sequence of random numbers, which follows from the state's first value. */
uint64_t fake_random(uint64_t *state);

/* `ns` times a random factor of 1 to `most`. A factor above x has a chance of 1/x. */
uint64_t fake_power_law(uint64_t *state, uint64_t ns, unsigned most);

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
    FAKE_SPLIT_MONITORS,  /* Flushes inside a monitor, which then also counts idle time. */
    FAKE_WAITS,           /* Reads or reuses of a query whose result was not ready. */
    FAKE_QUERY_CALLS,     /* Begins, ends and stamps. */
    FAKE_FINISHES,
    FAKE_LIVE_QUERIES,
    FAKE_MONITORS_MADE,
    FAKE_LIVE_FENCES,
    FAKE_FENCE_WAITS, /* Calls of glClientWaitSync that took time. */
    FAKE_CPU_CLOCK_READS,
    FAKE_COUNTS
};

uint64_t fake_count(enum fake_count which);

enum {
    FAKE_LABEL_SIZE = 32
};

/* The work done by one op, or by one link of one program. Times are those of fake_cost, with the
 * noise that they met. */
struct fake_account {
    const char *op;
    GLuint program;
    char label[FAKE_LABEL_SIZE]; /* The program's, or empty. */
    _Alignas(8) _Atomic uint64_t calls, cpu_ns, gpu_ns;
    struct fake_account *next;
};

const struct fake_account *fake_ledger(void);

#pragma GCC visibility pop
