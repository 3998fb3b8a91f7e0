/* Follows which contexts exist, and which is current on the calling thread. */
#pragma once

#include "gl/intercept/context.h"

void fips_context_creating(void);
void fips_context_created(void *display, void *handle, void *share_handle);

/* A NULL `handle` means all of the display's. This comes before the real call: after it, another
 * thread could be given the same handle. */
void fips_contexts_destroying(void *display, void *handle);

/* Before a MakeCurrent to `next_handle`, which may yet fail. */
void fips_context_leaving(void *next_handle);

/* After it. `handle` is NULL for a release. `real` identifies the library. */
void fips_context_made_current(const struct fips_window_system *system, fips_function real,
                               void *display, void *handle, bool succeeded);

/* After eglCreateImage has made an image of `buffer` in the context with that handle. */
void fips_image_exported(void *handle, unsigned target, void *buffer);

/* For a GL call without a context that we saw bound: asks the window system. May return NULL. */
struct fips_context *fips_context_adopt(void);

/* When the thread or the process ends. Makes no GL call. */
void fips_current_hand_over(void);

/* In the child of a fork. */
void fips_current_forget(void);

/* The regions that this thread has begun without a context. NULL when out of memory. */
struct fips_groups *fips_current_regions(void);
