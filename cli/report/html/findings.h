/* What the page says of the whole run and of each scene, beyond what the JSON report has. */
#pragma once

#include <jansson.h>

#include "report/formats.h"

/* For a report of one process: first the whole of it, then each scene. */
json_t *findings_describe(const struct report *report);

/* What the page groups rows by, for their op and shader. A string. */
json_t *findings_op_key(const struct fips_catalog *catalog, const struct fips_row *row);

/* The key of a line in the page's `groupings`. */
json_t *findings_line_key(const struct fips_summary *summary, const struct fips_line *line);
