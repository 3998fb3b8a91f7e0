/* The sampled stacks, for the page's CPU flame graph. */
#pragma once

#include <jansson.h>

#include "analysis/totals.h"

/* [thread, stack, ns] for the samples of one bin. Stacks that are too rare to see count as their
 * callers, which keeps the page small. */
json_t *stacks_describe_bin(const struct fips_catalog *catalog,
                            const struct fips_cpu_totals *totals);

/* The threads, functions and stacks that those bins refer to, each by its id. */
json_t *stacks_describe(const struct fips_catalog *catalog, const json_t *bins);
