/* The table in the middle of the screen. */
#pragma once

#include "analysis/columns.h"

/* A sort order is an index into fips_columns, whose terminator stands for sorting by name. */
int rows_next_sort(int sort);

/* Sorts the summary's lines, and draws a heading and those from `*scroll` on in `height` rows. The
 * scroll is brought within range. */
void rows_draw(struct fips_summary *summary, int sort, int *scroll, int top, int height);
