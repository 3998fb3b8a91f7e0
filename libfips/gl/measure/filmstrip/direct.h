/* Reads a picture in the program's own context, which stalls. It makes no GL object, and puts back
 * all state that it changes. Needs fips_context_may_time. */
#pragma once

#include "gl/intercept/context.h"
#include "recorder/thumbnail.h"

/* What is about to be swapped. NULL, here and below, after telling the recorder why. */
struct fips_thumbnail *fips_direct_read_window(struct fips_context *context, struct fips_size size);

/* What is being drawn to, as far as the viewport reaches. */
struct fips_thumbnail *fips_direct_read_target(struct fips_context *context);
