/* Turns rows into the sorted lines of a summary. */
#pragma once

#include "analysis/summary.h"

/* Fills in the lines and the GPU total; the summary's sums must be there. False without memory. */
bool fips_lines_build(struct fips_summary *summary, const struct fips_source *sources,
                      size_t source_count, const struct fips_view *view);
