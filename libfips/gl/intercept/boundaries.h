/* Where frames end, seen from the context that ends them and from those that follow. */
#pragma once

#include "gl/intercept/context.h"

/* Ends the frame, unless the program has shown a better kind of boundary than `end`. */
void fips_frame_end(struct fips_context *context, enum fips_frame_end end,
                    enum fips_urgency urgency);

/* The program says that a frame ends here. From then on, swaps end none. */
void fips_frame_marked(struct fips_context *context);

/* After glFinish or a readback, and after glFlush. These end frames until the first swap. */
void fips_frame_synced(struct fips_context *context, enum fips_frame_end end);
void fips_frame_flushed(struct fips_context *context);

/* After a fence or another wait: a loader thread may make no further call for a long time. */
void fips_frame_waited(struct fips_context *context);

/* Brings the context into the process's current frame, which any thread may have begun. */
void fips_frame_follow(struct fips_context *context);
