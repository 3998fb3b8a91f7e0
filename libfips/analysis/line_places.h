/* Adds what the frame's graph says (graph.h) to a summary's lines. */
#pragma once

#include "analysis/leaves.h"

/* For one source, whose lines are those from `first_line` on. */
void fips_line_places_find(struct fips_summary *summary, const struct fips_source *source,
                           const struct fips_leaf *leaves, size_t leaf_count, size_t first_line);
