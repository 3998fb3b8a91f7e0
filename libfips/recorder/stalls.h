/* Keeps fips's own stalls from passing for the program's hitches.
 *
 * A program runs ahead of the GPU by a frame or more. When fips drains the GPU, or gives it extra
 * work, the program waits in one frame for what it would have waited for in the next few. This
 * finds that time, and records it in `early_wait_ns` and `spared_wait_ns`. */
#pragma once

#include "recorder/counts.h"

enum {
    FIPS_STALL_MEMORY_FRAMES = 16
};

/* Valid when zeroed. */
struct fips_stalls {
    uint64_t frames;
    double durations_ns[FIPS_STALL_MEMORY_FRAMES], waits_ns[FIPS_STALL_MEMORY_FRAMES];
    unsigned frames_left; /* that the last stall can still affect */
    double reach_ns;      /* the most that it can still add to their waits */
    double early_ns;      /* what it has added, and no frame has been spared */
};

/* For a frame whose account is final. Frames must come in order. */
void fips_stalls_settle(struct fips_stalls *stalls, struct fips_frame *frame,
                        const struct fips_costs *costs);
