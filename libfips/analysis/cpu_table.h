/* The rows of a text report under --by call and --by function. */
#pragma once

#include "analysis/summary.h"

/* Both need fips_listed_cpu_lines. The heading has no newline. */
void fips_cpu_table_heading(const struct fips_summary *summary, struct fips_text *text);

/* A `max_lines` of 0 shows all. */
void fips_cpu_table_print(const struct fips_summary *summary, size_t max_lines,
                          struct fips_text *out);
