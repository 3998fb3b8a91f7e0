/* Cuts a run into a bounded number of bins of consecutive frames, for the page's charts. Bins are
 * estimated as --start and --end are (analysis/leaves.h), so the page has only to add them up. */
#pragma once

#include <jansson.h>

#include "report/html/timeline.h"

/* Reads the process again from `path`, and fills `timeline` on the way. Returns the `bins` and
 * their `verdicts`, or NULL after a complaint. */
json_t *bins_build(const struct report *report, const struct process *process, const char *path,
                   struct timeline *timeline);

/* [row, calls, GPU ns, CPU ns, timed calls, standard error, unseen ns] for each leaf; null is
 * unmeasured. */
json_t *bins_describe_rows(const struct fips_source *source, bool by_site);
