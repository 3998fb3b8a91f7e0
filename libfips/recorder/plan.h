/* What to measure in one frame. Every context follows the same plan. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    /* While spans are isolated (gl/measure/batches.h), each has at most so many calls, and a new
     * batch begins with the first span after so many. Twice that is still far fewer than fill a
     * driver's batch: iris takes 175 draws that each change the shader, the texture and a uniform.
     */
    FIPS_CALLS_PER_BATCH = 24
};

/* A context's spans are cut into slices of `slice_spans`. If the frame is timed, so is every slice
 * whose number leaves the remainder `slice` when divided by `slices`. Each span thus has the same
 * chance, however many the frame turns out to have. */
struct fips_plan {
    uint64_t frame;
    bool timed;
    bool clocked; /* every draw's CPU time is taken */
    bool audits;  /* so are all other GL calls, to find the driver's time and the waits in them */
    bool lists_calls; /* and the frame's record lists what that finds, for each GL function */
    bool seeks_waits; /* the thread sleeps somewhere, so even frequent calls are all clocked */
    bool is_bare;     /* even the whole frame's timestamps would pass the limit */
    uint32_t trace; /* the number of the trace that the frame is in, which is then audited; or 0 */
    uint32_t one_in;
    uint32_t slices, slice, slice_spans;
    uint32_t most_spans;   /* in case the frame is far larger than the last */
    uint32_t sought_spans; /* may be spent on rows that are new or rare, timed frame or not */
    /* With --by draw: the GPU time to put in one span, and that of a draw which deserves a row. */
    float bundle_ns, expensive_ns;
    float span_ns; /* what it costs to time one */
};
