/* The text report: at most 80 columns, safe for a terminal. */
#pragma once

#include "analysis/summary.h"

struct fips_table_style {
    struct fips_view view;
    bool whole_run; /* a final report; it leads with the main scene, unless the source names one */
    bool details;   /* frame times, all hitches, counters and memory */
    bool colour;
    const char *program; /* for the findings' commands (findings.h); may be NULL */
    size_t max_lines;    /* the rest share one line; 0 shows all */
};

enum {
    FIPS_LIVE_LINES = 8,
    FIPS_FINAL_LINES = 15
};

/* Appends the report on one process. False when out of memory. */
bool fips_table_print(struct fips_text *out, const struct fips_source *source,
                      const struct fips_table_style *style);
