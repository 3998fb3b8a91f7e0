/* What each thread knows, laid out for the wrappers' fast path: while that is open, a draw only
 * adds to a few counts. */
#pragma once

#include "gl/loader/symbols.h"
#include "recorder/recorder.h"

struct fips_last_lookup {
    const void *caller;
    unsigned generation;
    bool is_lower_layer;
};

struct fips_thread {
    fips_function real; /* passed from a lane to its wrapper; must come first */
    struct fips_context *context;
    struct fips_cell *draw_cell; /* valid while the fast path is open */
    uint32_t open_epoch;         /* the frame for which it is open, or 0 */
    uint32_t inside;             /* in a wrapper: 1 + the nested calls, a lower layer's */
    uint32_t audits;             /* the context's frame is audited, so no shortcut may be taken */
    /* The frame in which draws may be timed with no further checks, or 0. While that holds, the
     * next draw's row is `draw_row`, or unknown if that is 0. */
    uint32_t steady_epoch, draw_row;
    uint32_t contextless_calls;
    uint32_t quick_calls;   /* calls that a quick hook has dealt with since the last hand-over */
    bool reentered;         /* a nested call has come */
    uintptr_t inside_frame; /* where on the stack the wrapper is, while `inside` */
    struct fips_breadcrumb *breadcrumb; /* NULL without a launcher */

    struct fips_registration *registration; /* of `context`; the thread holds a reference */
    unsigned checked_generation; /* of the bindings, when the driver was last seen to be loaded */
    struct fips_last_lookup last_lookup;
    struct fips_audited_function *audited; /* of the call that an audit has yet to clock, or NULL */
    uint32_t audit_weight;       /* that call stands for so many; 0 if its wrapper clocks it */
    struct fips_groups *regions; /* NULL until it begins one without a context */
    struct fips_thread_clock clock;
};

#pragma GCC visibility push(hidden)
extern _Thread_local struct fips_thread fips_thread;

/* Changes with every frame of the process, and is never 0. */
extern _Atomic uint32_t fips_epoch;
#pragma GCC visibility pop

static inline uint32_t fips_current_epoch(void)
{
    return atomic_load_explicit(&fips_epoch, memory_order_relaxed);
}

static inline bool fips_fast_path_is_open(void)
{
    return __builtin_expect(!((fips_thread.open_epoch ^ fips_current_epoch()) | fips_thread.inside),
                            1);
}

/* Makes the next draw work everything out again. */
static inline void fips_fast_path_close(void)
{
    fips_thread.open_epoch = fips_thread.steady_epoch = 0;
}
