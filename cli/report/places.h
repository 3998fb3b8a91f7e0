/* The JSON report's keys for what the frame's graph says of a line. */
#pragma once

#include <jansson.h>

#include "analysis/summary.h"

void places_describe(json_t *row, const struct fips_summary *summary, const struct fips_line *line);
