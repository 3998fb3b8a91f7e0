/* One context's hardware counters, measured over its timer's spans. The context must be current. */
#pragma once

#include "gl/measure/hw_counters/samples.h"
#include "gl/measure/queries.h"

struct fips_hw_counters {
    struct fips_gl_state *state;
    struct fips_hw_counter_selection *selection;
    uint64_t *random; /* for fips_random */
    struct fips_hw_counter_plan plan;
    uint32_t epoch;          /* of the frame for which the following were chosen */
    bool paused;             /* the old selection's results are still to come */
    struct fips_batch *turn; /* the vendor's batch to measure, if any */
    struct fips_batch *last_turn;
    struct fips_batch *proven; /* the vendor's batch that the driver last accepted */
    uint32_t turns, turn_frames;
    struct fips_map query_names; /* ours, which the program may pick for itself */
    struct fips_samples samples;
};

/* NULL when out of memory. It keeps the three pointers. */
struct fips_hw_counters *fips_hw_counters_create(struct fips_gl_state *state,
                                                 struct fips_hw_counter_selection *selection,
                                                 uint64_t *random);

/* These need fips_state_may_time. */
void fips_hw_counters_begin_span(struct fips_hw_counters *counters);
void fips_hw_counters_stop_counting(struct fips_hw_counters *counters);

/* After that, and after the timer has ended the span. `ns` is its time, unless `awaits_time`.
 * Returns whether fips_samples_time must then be called for it. */
bool fips_hw_counters_end_span(struct fips_hw_counters *counters, const struct fips_span *span,
                               uint64_t ns, bool awaits_time);

/* Deletes the statistics query or vendor's handle of that name, or all of the kind for a name of 0.
 * Returns whether any counter of the kind is selected. No span may be open, here and below. */
bool fips_hw_counters_delete(struct fips_hw_counters *counters, bool vendors, GLuint name);

/* Leaves the vendor's counters to the program. */
void fips_vendors_leave(struct fips_hw_counters *counters);

/* Makes no GL call. Accepts NULL. */
void fips_hw_counters_destroy(struct fips_hw_counters *counters);
