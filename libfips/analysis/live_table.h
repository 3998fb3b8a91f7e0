/* The table that is printed at every --interval or --period. */
#pragma once

#include "analysis/table.h"
#include "runtime/settings.h"

/* The style of a live table, or with `whole_run` of the final report. */
struct fips_table_style fips_table_style_for(const struct fips_settings *settings, bool whole_run,
                                             bool colour);

static inline bool fips_has_live_tables(const struct fips_settings *settings)
{
    return !settings->quiet && (settings->period || settings->interval_s > 0);
}

/* `totals` has the frames since the last table, and is zeroed at first. Returns whether it is time
 * for the next. After printing that, restart the totals. */
bool fips_live_table_add(struct fips_totals *totals, const struct fips_settings *settings,
                         const struct fips_catalog *catalog, const struct fips_frame *frame);
