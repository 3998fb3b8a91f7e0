/* Verdicts on ranges of the page's bins. A verdict is no sum, so the page cannot find one itself.
 */
#pragma once

#include <jansson.h>

#include "analysis/summary.h"

/* Valid when zeroed. */
struct verdicts {
    struct judged_bin **bins;
    size_t count;
};

/* Copies what it needs of a bin's frames, which are the first segment of `totals`. */
void verdicts_add_bin(struct verdicts *verdicts, const struct fips_totals *totals,
                      struct fips_row_sums work);

/*
 * `all` has each verdict once, as [text, deadline in ms or 0], and `ranges` has a first bin, a last
 * bin and an index into `all` for each range in turn. All short ranges are judged, and enough long
 * ones to cover three quarters of any other. Frees the bins.
 */
json_t *verdicts_describe(struct verdicts *verdicts, const struct fips_catalog *catalog);
