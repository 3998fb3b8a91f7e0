/* Follows which context is current on the calling thread. */
#pragma once

#include "gl/intercept/context.h"

/* Before a MakeCurrent to `next_handle`, which may yet fail. */
void fips_context_leaving(void *next_handle);

/* After it. `handle` is NULL for a release. `real` identifies the library. */
void fips_context_made_current(const struct fips_window_system *system, fips_function real,
                               void *display, void *handle, bool succeeded);

/* For a GL call without a context that we saw bound: asks the window system. May return NULL. */
struct fips_context *fips_context_adopt(void);

/* When the thread or the process ends. Makes no GL call. */
void fips_current_hand_over(void);

/* In the child of a fork. */
void fips_current_forget(void);
