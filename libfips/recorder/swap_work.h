/* Finds what the GPU did in a swap, such as resolving a multisampled window.
 *
 * No query can go around that: the second would wait in the next frame's batch, or for the display.
 * But if the next frame was queued before the GPU finished this one, the GPU cannot have run dry
 * between them, and the gap between their timestamps is the swap's. */
#pragma once

#include "recorder/evidence.h"

enum {
    FIPS_SWAP_PERIODS = 16
};

/* Valid when zeroed. */
struct fips_swap_work {
    uint64_t drawn_ns; /* when the GPU reached the last frame's swap; 0 if that is unknown */
    size_t period_count;
    /* From the end of one frame's drawing to the next, where there was a gap between them. */
    double periods_ms[FIPS_SWAP_PERIODS];
    unsigned shared_frames; /* for so many more, a gap may hold another context's work */
    const void *context;    /* the last that had work */
};

void fips_swap_work_see_context(struct fips_swap_work *work, const void *context);

/* The work of the swap before this frame, or an empty interval. Frames must come in order. */
struct fips_interval fips_swap_work_find(struct fips_swap_work *work,
                                         const struct fips_frame *frame,
                                         const struct fips_evidence *evidence);
