/* The further steps of a draw under --by draw, around the opening of its span. */
#pragma once

#include "gl/intercept/context.h"

/* Finds the draw's row and its run (gl/state/draws/runs.h). `base` is the row that `key` describes.
 * Returns the row of the run's first draw, in whose name the run is timed. */
uint32_t fips_draw_enter_run(struct fips_context *context, const struct fips_row *key,
                             uint32_t base);

/* Adds the draw to the run's span, if one is open. Returns the draw's own row. */
uint32_t fips_draw_join_span(struct fips_context *context);
