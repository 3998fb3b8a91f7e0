/* What a whole-run text report says around its rows. */
#pragma once

#include "analysis/summary.h"

enum {
    FIPS_TABLE_WIDTH = 80
};

/* The verdict, the loads, the time left out and the run's trends. */
void fips_details_print_verdict(struct fips_text *out, const struct fips_summary *summary,
                                const struct fips_source *source);
void fips_details_print_findings(struct fips_text *out, const struct fips_summary *summary,
                                 const char *program);

/* The account and the worst hitches; with `all`, also frame times, counters and
 * memory. */
void fips_details_print(struct fips_text *out, const struct fips_summary *summary, bool all);
