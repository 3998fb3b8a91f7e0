/* Finds the row of each draw under --by draw. The first draws to be seen get a row each; later ones
 * only once they have been found dear. The others share a row for each shader and pass. */
#pragma once

#include "gl/state/state.h"

/* Sets the state's `by_draw`, or warns. */
void fips_draw_rows_start(struct fips_gl_state *state);
void fips_draw_rows_free(struct fips_gl_state *state);

/* Sets `by_draw->draw` for the call in progress. `base` is the row of its shader, group and pass,
 * which `key` describes. */
void fips_draw_rows_find(struct fips_gl_state *state, const struct fips_row *key, uint32_t base);

/* The same, after a draw of that `base` in this frame. False if it would take a search. */
bool fips_draw_rows_recall(struct fips_gl_state *state, uint32_t base);
