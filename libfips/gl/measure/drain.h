/* The serial method's glFinish: how much of its wait was the program's work, and how much our cost.
 * The context must be current. */
#pragma once

#include "gl/state/state.h"

/* Set the first three members, and zero the rest. */
struct fips_drainer {
    struct fips_gl_state *state;
    struct fips_render_threads *threads; /* NULL unless a software renderer has them */
    bool threads_do_all;                 /* so their clocks time a span better than the wall's */
    struct fips_render_clocks clocks;
    bool is_current; /* `clocks` were read in this frame, and since the context was bound */
    bool is_calibrated;
    double latency_ns; /* of a drain, beyond its work */
    double waking_ns;  /* of the threads' own time, for a drain with next to no work */

    /* With --by draw: the threads' work in recent frames that had no drain, as fading sums. */
    uint32_t frame; /* of the last drain */
    double undrained_frames, undrained_busiest_ns, undrained_total_ns;
    double waited_ns, worked_ns; /* recent drains, by the wall's clock and by the threads' */
    bool is_dispatching;
    struct fips_render_clocks dispatch_clocks;
    uint64_t others_ns; /* the CPU time of all other threads, when the dispatch began */
};

/* Returns the time of the work since the last drain. `is_free` if the program is about to wait for
 * that work anyway. */
uint64_t fips_drain(struct fips_drainer *drainer, struct fips_thread_clock *clock, bool is_free);

/* llvmpipe runs a dispatch within the call, on other threads than `threads`, so no drain sees it.
 * Given how long the call waited, the second returns the time of that work. */
void fips_drainer_begin_dispatch(struct fips_drainer *drainer);
uint64_t fips_drainer_end_dispatch(struct fips_drainer *drainer, uint64_t wait_ns);
