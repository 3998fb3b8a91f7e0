/* Hears what the driver says through KHR_debug. The program's own callback still gets all that it
 * would have got, and whatever the program asks about debug output is answered as without fips. */
#pragma once

#include "gl/measure/kit.h"

/* Follows one context's performance warnings, under --why. It lasts as long as the process, since a
 * driver's thread may call it after the context has gone. */
struct fips_listener;

/* The current row of the calling thread, or 0. */
typedef uint32_t (*fips_row_finder)(void);

/* For the current context. NULL if that has no debug output, or when out of memory. */
struct fips_listener *fips_listener_create(struct fips_gl_state *state, fips_row_finder find_row);

/* Around a call of the program's that sees or sets debug output. A program that reads its messages
 * from the log is not listened to, since a callback would take them. These accept NULL. */
void fips_listener_step_aside(struct fips_listener *listener);
void fips_listener_resume(struct fips_listener *listener);

/* With an entered kit: until the end, all messages of the shader compiler go to `callback` alone.
 * False if they cannot be had, and then there is no end. */
struct fips_hearing {
    void *callback, *data; /* the earlier ones */
    bool was_synchronous;
};
bool fips_hearing_begin(struct fips_hearing *hearing, const struct fips_kit *kit,
                        GLDEBUGPROC callback, void *data);
void fips_hearing_end(const struct fips_hearing *hearing, const struct fips_kit *kit);
