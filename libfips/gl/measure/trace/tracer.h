/* Follows what a context's passes read and write, in the frames that are traced (records/trace.h).
 * Such frames are audited, so no call takes a shortcut. The context must be current. */
#pragma once

#include "gl/measure/timer.h"

/* Set the timer, and zero the rest. */
struct fips_tracer {
    struct fips_timer *timer;
    struct fips_traced *traced; /* NULL unless this frame is */
    struct fips_traced *kept;   /* NULL until one has been */
    GLuint written_texture;     /* by the copy or the mipmap generation in progress, or 0 */
};

void fips_tracer_follow(struct fips_tracer *tracer, const struct fips_plan *plan);

/* Neither makes a GL call. The first needs `traced`. */
void fips_tracer_hand_over(struct fips_tracer *tracer);
void fips_tracer_free(struct fips_tracer *tracer);

/* These need `traced`. The first comes before each call of an op. It `is_opaque` if it may bind
 * and draw anything, as a display list does. */
void fips_trace_work(struct fips_traced *traced, uint32_t row, enum fips_op op, bool is_opaque);
void fips_trace_swapping(struct fips_traced *traced);
