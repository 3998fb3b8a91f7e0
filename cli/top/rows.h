/* The table in the middle of the screen. */
#pragma once

#include "model/summary.h"

enum sort {
    SORT_GPU,
    SORT_CPU,
    SORT_CALLS,
    SORT_NAME,
    SORT_COUNT
};

/* Sorts the summary's lines, and draws a heading and those from `*scroll` on in `height` rows. The
 * scroll is brought within range. */
void rows_draw(struct fips_summary *summary, enum sort sort, int *scroll, int top, int height);
