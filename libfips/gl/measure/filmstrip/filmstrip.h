/* Thumbnails of what one context draws. Called only with --filmstrip. */
#pragma once

#include "gl/measure/timer.h"

struct fips_filmstrip;

/* `destroyed` becomes true when the program destroys the context. NULL when out of memory. */
struct fips_filmstrip *fips_filmstrip_create(struct fips_timer *timer, void *handle,
                                             const atomic_bool *destroyed);

/* Before a swap. Needs fips_state_may_time, and no open span. */
void fips_filmstrip_swapping(struct fips_filmstrip *filmstrip);

/* After the context has ended a frame, in any way. */
void fips_filmstrip_frame_ended(struct fips_filmstrip *filmstrip, enum fips_frame_end end);

/* Before the context stops being current. */
void fips_filmstrip_leaving(struct fips_filmstrip *filmstrip);

/* Makes no GL call. Accepts NULL. */
void fips_filmstrip_destroy(struct fips_filmstrip *filmstrip);
