/* Thumbnails of what one context draws. Called only with --filmstrip. */
#pragma once

#include "profile/vocabulary.h"

struct fips_context;
struct fips_filmstrip;

/* The context is current and no span is open. A swap has not been made yet; any other `end` has,
 * and may turn out to end no frame. */
void fips_filmstrip_frame_ending(struct fips_context *context, enum fips_frame_end end);

/* Before the context stops being current. */
void fips_filmstrip_leaving(struct fips_context *context);

/* Makes no GL call. Accepts NULL. */
void fips_filmstrip_destroy(struct fips_filmstrip *filmstrip);
