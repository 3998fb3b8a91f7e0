/* The truth: what the simulated GPU and display have done in this process. */
#ifndef RIG_LEDGER_H
#define RIG_LEDGER_H

#include <stdint.h>
#include <time.h>

/* Work is entered when it is submitted, so the totals include what the GPU has yet to finish. */
#define LEDGER_TOTALS(X)                                                                           \
    X(frames)         /* Swaps of a window. */                                                     \
    X(missed_vblanks) /* Those at which a window showed the same frame again. */                   \
    X(submissions)                                                                                 \
    X(draws)      /* With the driver's own, for clears and copies. */                              \
    X(dispatches) /* Likewise. */                                                                  \
    X(timestamps)                                                                                  \
    X(gpu_ns)      /* All of the GPU's busy time. */                                               \
    X(dispatch_ns) /* The dispatches' part of it. */                                               \
    X(gpu_waits)   /* Calls to the kernel that had to wait for the GPU. */                         \
    X(gpu_wait_ns)                                                                                 \
    X(swap_wait_ns)      /* Waiting for the display, in a swap. */                                 \
    X(first_use_wait_ns) /* Waiting for the display, at a frame's first use of the window. */      \
    X(glthread_wait_ns)  /* The part of that on another thread than the one that swaps. */         \
    X(blocked_polls)     /* Imitated. */                                                           \
    X(drained_clocks)    /* Imitated. */

enum {
    LEDGER_VERTEX_COUNTS = 32
};

struct ledger {
#define DECLARE(name) _Atomic uint64_t name;
    LEDGER_TOTALS(DECLARE)
#undef DECLARE

    /* The GPU time of draws, by their number of vertices. A program tells its draws apart by
     * giving them different numbers. Those with too many are entered under 0. */
    _Atomic uint64_t draw_ns[LEDGER_VERTEX_COUNTS];

    _Atomic uint64_t first_swap_ns, last_swap_ns;

    /* The CPU time of all threads but the one that plays the GPU. Only in a copy. */
    uint64_t cpu_ns;
};

/* For the rig itself, which adds to it from any thread. */
extern struct ledger ledger;

/* Called when this process opens the device. Arranges to write the ledger at exit. */
void ledger_open(clockid_t gpu_thread_clock);

/* Exported, for a program that wants the truth about part of its run. */
void rig_copy_ledger(struct ledger *copy);

#endif
