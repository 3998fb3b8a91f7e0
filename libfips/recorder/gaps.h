/* Takes idle time out of a frame's GPU times.
 *
 * A frame that the driver submits in one batch runs without a pause, and its timestamps are exact.
 * Between two batches the GPU may wait for the program or the display, and the timestamps count
 * that too. Spans that are then isolated in batches of their own (gl/measure/batches.h) hold no
 * gaps, so the frame's time is estimated from those. */
#pragma once

#include "recorder/evidence.h"
#include "records/catalog.h"
#include "records/frame.h"

/* Valid when zeroed. */
struct fips_gaps {
    _Atomic unsigned suspicion;      /* rises with frames that may have gaps; read without a lock */
    double usual_ns;                 /* the length of recent frames */
    double stamped_ns, estimated_ns; /* of recent frames */
    struct fips_recent_cost {
        float calls, ns;
    } of_row[FIPS_MAX_ROWS], of_pool[FIPS_MAX_POOLS];
};

bool fips_gaps_are_likely(const struct fips_gaps *gaps);

/* A frame's GPU time from its spans, and from what its untimed calls took in recent frames. */
struct fips_gpu_estimate {
    double ns;
    bool is_measured;          /* every call was timed */
    bool has_all, has_drawing; /* every kind of call, or of drawing call, has been timed lately */
};

/* With `learns`, the frame's spans then set the rates for later frames. */
struct fips_gpu_estimate fips_gaps_estimate(struct fips_gaps *gaps,
                                            const struct fips_catalog *catalog,
                                            const struct fips_frame *frame, bool learns);

/* For a frame that has its timestamps, before its waits are settled. Frames must come in order. */
void fips_gaps_remove(struct fips_gaps *gaps, const struct fips_catalog *catalog,
                      struct fips_frame *frame, struct fips_evidence *evidence);
