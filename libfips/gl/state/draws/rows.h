/* Finds the row of each draw under --by draw. The first objects to be seen get a row each; later
 * ones only if they are large, or have been found expensive. The others share a row for each shader
 * and pass. A copy that is an outlier (copies.h, bundles.h) is taken out of its object's row. */
#pragma once

#include "gl/state/draws/state.h"
#include "gl/state/state.h"

/* Sets the state's `by_draw`, or warns. */
void fips_draw_rows_start(struct fips_gl_state *state);
void fips_draw_rows_free(struct fips_gl_state *state);

/* Sets `by_draw->draw` for the call in progress. `base` is the row of its shader, group and pass,
 * which `key` describes. */
void fips_draw_rows_find(struct fips_gl_state *state, const struct fips_row *key, uint32_t base);

/* The same, after a draw of that `base` in this frame. False if it would take a search. */
bool fips_draw_rows_recall(struct fips_gl_state *state, uint32_t base);

/* The draw that was found is being made. Until then, it may be looked up more than once. */
static inline void fips_draw_rows_count(struct fips_draw_state *draws)
{
    struct fips_copies *variant = &draws->copies[draws->variant_node],
                       *object = &draws->copies[draws->draw.object];
    if (draws->variant_node) {
        variant->frame = draws->frame;
        variant->count = draws->ordinal + 1;
    }
    if (draws->draw.object) {
        object->has_copies |= object->latest_frame == draws->frame;
        object->latest_frame = draws->frame;
    }
}
