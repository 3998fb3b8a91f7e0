/* The text report: fitted to the terminal or to 80 columns, and safe for a terminal. */
#pragma once

#include "analysis/style.h"

enum {
    FIPS_LIVE_LINES = 8,
    FIPS_FINAL_LINES = 15
};

/* Appends the report on one process. False when out of memory. */
bool fips_table_print(struct fips_text *out, const struct fips_source *source,
                      const struct fips_table_style *style);

/* One line in place of a live table. */
void fips_table_print_status(struct fips_text *out, const struct fips_summary *summary);
