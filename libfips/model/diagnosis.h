/* What limits the frame rate, and what caused each hitch. docs/attribution.md gives the rules. */
#pragma once

#include "model/summary.h"

/* Fills in `bound` and the hitches; the frame times and the GPU total must be there. */
void fips_diagnose(struct fips_summary *summary, const struct fips_source *sources,
                   size_t source_count);
