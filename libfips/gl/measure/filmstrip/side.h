/*
 * A context of our own, which shares nothing with the program's and is current on its window for a
 * moment. In the program's context, any object that we made would change the names that glGen*
 * hands out from then on, even once deleted, and a blit would be subject to its state and queries.
 *
 * These calls reset eglGetError, so they belong just before a call of the program's that does too.
 */
#pragma once

#include "gl/driver/driver.h"
#include "recorder/thumbnail.h"

struct fips_window {
    void *display;
    uintptr_t draw, read;
    struct fips_size size;
};

struct fips_side {
    const struct fips_driver *driver; /* of the program's context */
    void *program_handle;
    struct fips_window window; /* as of the last fips_side_begin */

    void *handle, *display;
    bool unavailable;
    unsigned bindings_generation, closed_displays;
};

/* Finds the window of the program's context, which must be current. False if it has none, or that
 * is gone. Either way, fips_side_end must follow; X errors in between are kept from the program. */
bool fips_side_begin(struct fips_side *side);
void fips_side_end(struct fips_side *side);

/* Makes the side context current, creating it if need be. If that succeeds, fips_side_leave must
 * follow. */
bool fips_side_enter(struct fips_side *side);
void fips_side_leave(struct fips_side *side);

/* At any time, unless EGL's display has been terminated. */
void fips_side_destroy(struct fips_side *side);

/* What GLX and EGL each do their own way. */
struct fips_side_system {
    bool (*begin)(struct fips_side *side);
    void (*end)(struct fips_side *side); /* may be NULL */
    void *(*create)(struct fips_side *side);
    bool (*bind)(struct fips_side *side, void *handle, uintptr_t read);
    void (*destroy)(struct fips_side *side);
};

extern const struct fips_side_system fips_side_glx, fips_side_egl;

/* The window system's function of that name, as the type that its prototype gives it. */
#define FIPS_SIDE_FUNCTION(side, name)                                                             \
    ((name##_function *)fips_driver_symbol((fips_function)(side)->driver->get_current_context,     \
                                           #name))
