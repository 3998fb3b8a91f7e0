/* Where a driver refuses a valid call, as for a hardware counter, fips must call glGetError. An
 * error that the program had pending then is held, and is the answer to its next glGetError. */
#pragma once

#include "gl/intercept/context.h"

static inline bool fips_error_is_held(void)
{
    return fips_thread.context && fips_thread.context->state.held_error;
}

/* GL keeps the first error, and forgets those that follow it. */
static inline GLenum fips_error_release(struct fips_context *context, GLenum later)
{
    GLenum error = context->state.held_error;
    context->state.held_error = 0;
    return error ? error : later;
}
