/* Thumbnails of what one context draws. Called only with --filmstrip. */
#pragma once

#include "model/vocabulary.h"

struct fips_context;
struct fips_filmstrip;

/* Before a swap. Needs fips_context_may_time, and no open span. */
void fips_filmstrip_swapping(struct fips_context *context);

/* After the context has ended a frame, in any way. */
void fips_filmstrip_frame_ended(struct fips_context *context, enum fips_frame_end end);

/* Before the context stops being current. */
void fips_filmstrip_leaving(struct fips_context *context);

/* Makes no GL call. Accepts NULL. */
void fips_filmstrip_destroy(struct fips_filmstrip *filmstrip);
