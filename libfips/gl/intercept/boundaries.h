/* Where frames end, seen from the context that ends them and from those that follow. */
#pragma once

#include "gl/intercept/context.h"

/* Ends the frame, unless the program has shown a better kind of boundary than `end`. */
void fips_frame_end(struct fips_context *context, enum fips_frame_end end, uintptr_t window,
                    enum fips_urgency urgency);

/* After a swap of that window, or the program's own mark, after which swaps end no frames. */
void fips_frame_presented(struct fips_context *context, enum fips_frame_end end, uintptr_t window);

/* Before and after a call that is no op, but may flush or wait. */
void fips_frame_flushing(struct fips_context *context);
void fips_frame_flush_returned(struct fips_context *context);

/* After glFinish or a readback, and after glFlush. These end frames while there are no swaps. */
void fips_frame_synced(struct fips_context *context, enum fips_frame_end end);
void fips_frame_flushed(struct fips_context *context);

/* After a fence, and after a wait for one: a loader thread may make no further call for long. */
void fips_frame_fenced(struct fips_context *context);
void fips_frame_waited(struct fips_context *context);

/* Brings the context into the process's current frame, which any thread may have begun. */
void fips_frame_follow(struct fips_context *context);
