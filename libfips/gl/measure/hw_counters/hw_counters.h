/* The counters of one context, run over the same spans as its timer. The context must be current.
 */
#pragma once

#include "gl/measure/hw_counters/samples.h"
#include "gl/measure/queries.h"

struct fips_hw_counters {
    struct fips_hw_counter_plan plan;
    uint32_t epoch;          /* of the frame for which the following were chosen */
    bool resting;            /* the old selection's results are still to come */
    struct fips_batch *turn; /* the vendor's batch to measure, if any */
    struct fips_batch *last_turn, *proven;
    uint32_t turns, turn_frames;
    struct fips_map query_names; /* ours, which the program may pick for itself */
    struct fips_samples samples;
};

/* Makes the context's counters once something has been selected. */
void fips_hw_counters_follow_selection(struct fips_context *context);

/* These need the context to have counters, and fips_context_may_time. */
void fips_hw_counters_begin_span(struct fips_context *context);
void fips_hw_counters_stop_counting(struct fips_context *context);

/* After that, and after the timer has ended the span. `ns` is its time, unless `awaits_time`.
 * Returns whether fips_samples_time must then be called for it. */
bool fips_hw_counters_end_span(struct fips_context *context, const struct fips_span *span,
                               uint64_t ns, bool awaits_time);

/* Makes no GL call. Accepts NULL. */
void fips_hw_counters_destroy(struct fips_hw_counters *counters);
