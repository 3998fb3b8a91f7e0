/* What a whole-run text report says below its rows. */
#pragma once

#include "analysis/summary.h"

/* The 1% low and the worst hitches; with `all`, also the account, frame times, counters and memory.
 */
void fips_details_print(struct fips_text *out, const struct fips_summary *summary, bool all);
