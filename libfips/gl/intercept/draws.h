/* The further steps of a draw under --by draw, around the opening of its span. */
#pragma once

#include "gl/intercept/context.h"
#include "gl/state/draws/state.h"

/* Finds the draw's row and its bundle (gl/state/draws/bundles.h). `base` is the row that `key`
 * describes. Returns the row of the bundle's first draw, in whose name the bundle is timed. */
uint32_t fips_draw_enter_bundle(struct fips_context *context, const struct fips_row *key,
                                uint32_t base);

/* Adds the draw to the bundle's span, if one is open. Returns the draw's own row. */
uint32_t fips_draw_join_span(struct fips_context *context);

/* Stands in for all steps of a known draw that only continues an untimed bundle, and returns the
 * cell to count it in. Else NULL. It makes no GL call, and leaves errno alone. */
struct fips_cell *fips_draw_join_untimed(struct fips_context *context);
