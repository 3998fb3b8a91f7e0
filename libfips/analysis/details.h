/* What a whole-run text report says around its rows. */
#pragma once

#include "analysis/summary.h"

enum {
    FIPS_TABLE_WIDTH = 80
};

void fips_details_print_findings(struct fips_text *out, const struct fips_summary *summary,
                                 const char *program);

/* The verdict, the account and the worst hitches; with `all`, also frame times, counters and
 * memory. */
void fips_details_print(struct fips_text *out, const struct fips_summary *summary, bool all);
