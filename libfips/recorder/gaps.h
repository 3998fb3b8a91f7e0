/* Takes idle time out of a frame's whole GPU time.
 *
 * Timestamps around a frame also count the gaps in which the GPU waited for the program. Spans that
 * had batches of their own (gl/measure/batches.h) hold no gaps, and so say what the frame's calls
 * are worth. */
#pragma once

#include "model/strata.h"

/* Valid when zeroed. */
struct fips_gaps {
    _Atomic unsigned
        wary_frames; /* for so many more, spans are to be isolated; read without a lock */
    double stamped_ns, priced_ns; /* of recent frames */
    struct fips_recent_price {
        float calls, ns;
    } of_row[FIPS_MAX_ROWS], of_pool[FIPS_MAX_POOLS];
};

/* For a settled frame, of whose GPU time up to `doubt_ns` may be gaps. Frames must come in order.
 */
void fips_gaps_remove(struct fips_gaps *gaps, const struct fips_catalog *catalog,
                      struct fips_frame *frame, uint64_t doubt_ns, bool were_spans_isolated);
