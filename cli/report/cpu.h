/* What the formats for scripts and viewers share about GL functions and samples. */
#pragma once

#include <jansson.h>

#include "analysis/summary.h"
#include "report/names.h"

/* Not yet printable. */
const char *cpu_thread_name(const struct fips_catalog *catalog, uint32_t thread);

/* The rows of --by call or --by function. */
json_t *cpu_describe_lines(const struct fips_summary *summary);

/* The functions of a sampled stack. */
void path_of_stack(struct path *path, const struct fips_catalog *catalog, uint32_t stack);
