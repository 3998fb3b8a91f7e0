/* Describes a drawn object, for the catalog. */
#pragma once

#include "gl/state/draws/tree.h"
#include "gl/state/state.h"

/* The name of the draw in progress, or with no `identity` of the draws of that shader and pass
 * that have none of their own. An outlier's name also says what tells it from the other copies of
 * its object. 0 past the cap. */
uint32_t fips_draw_name(struct fips_gl_state *state, const struct fips_row *key,
                        const struct fips_draw_identity *identity, bool is_outlier);
