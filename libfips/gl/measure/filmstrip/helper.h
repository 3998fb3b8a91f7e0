/*
 * The helper context is our own. It shares nothing with the program's, and is current on its window
 * for a moment. In the program's context, any object that we made would change the names that
 * glGen* hands out from then on, even once deleted, and a blit would be subject to its state and
 * queries.
 *
 * These calls reset eglGetError, so they belong just before a call of the program's that does too.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "gl/driver/driver.h"
#include "recorder/thumbnail.h"

struct fips_window {
    void *display;
    uintptr_t draw, read;
    struct fips_size size;
};

struct fips_helper {
    const struct fips_driver *driver; /* of the program's context */
    void *program_handle;
    struct fips_window window; /* as of the last fips_helper_begin */

    void *handle, *display;
    bool unavailable;
    unsigned bindings_generation, closed_displays;
};

/* Finds the window of the program's context, which must be current. False if it has none, or that
 * is gone. Either way, fips_helper_end must follow; X errors in between are kept from the program.
 */
bool fips_helper_begin(struct fips_helper *helper);
void fips_helper_end(struct fips_helper *helper);

/* Makes the helper context current, creating it if need be. If that succeeds, fips_helper_leave
 * must follow. */
bool fips_helper_enter(struct fips_helper *helper);
void fips_helper_leave(struct fips_helper *helper);

/* At any time, unless EGL's display has been terminated. */
void fips_helper_destroy(struct fips_helper *helper);

/* What GLX and EGL each do their own way. */
struct fips_helper_system {
    bool (*begin)(struct fips_helper *helper);
    void (*end)(struct fips_helper *helper); /* may be NULL */
    void *(*create)(struct fips_helper *helper);
    bool (*bind)(struct fips_helper *helper, void *handle, uintptr_t read);
    void (*destroy)(struct fips_helper *helper);
};

/* Global, because Xlib's callbacks get no pointer of ours. Xlib has one error handler for the
 * process, and the default one exits. */
extern struct fips_xlib {
    pthread_mutex_t lock; /* guards `trap_count` */
    unsigned trap_count;  /* of the threads that keep X errors from the program just now */
    int (*_Atomic program_handler)(void *display, void *event);
    atomic_uint closed_displays;
} fips_xlib;
extern _Thread_local bool fips_traps_x_errors;

extern const struct fips_helper_system fips_helper_glx, fips_helper_egl;

/* The window system's function of that name, as the type that its prototype gives it. */
#define FIPS_HELPER_FUNCTION(helper, name)                                                         \
    ((name##_function *)fips_driver_symbol((fips_function)(helper)->driver->get_current_context,   \
                                           #name))
