/* Says what a frame's waits were for, once its timestamps show when the GPU was busy.
 *
 * Where a thread waits is no guide. The wait for the display is in the swap on Wayland, in the next
 * frame's first use of the window on X11, and in any call at all under glthread. */
#pragma once

#include "recorder/evidence.h"

/* Valid when zeroed. */
struct fips_waits {
    struct fips_busy_intervals busy; /* of the latest frames */
};

/* For a frame whose busy intervals are known. Frames must come in order. */
void fips_waits_settle(struct fips_waits *waits, const struct fips_catalog *catalog,
                       struct fips_frame *frame, const struct fips_evidence *evidence);

/* For a frame of which only the amount of GPU time is known: `gpu_ns` or, unless `is_whole`, more.
 */
void fips_waits_settle_by_amount(struct fips_frame *frame, const struct fips_evidence *evidence,
                                 double gpu_ns, bool is_whole);
