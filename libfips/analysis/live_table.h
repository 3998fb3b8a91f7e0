/* What is printed while the program runs. With --interval or --period, that is a table each time.
 * Otherwise it is a table when the rows have changed, and a status line in between. */
#pragma once

#include "analysis/table.h"
#include "runtime/settings.h"

/* The style of a live table, or with `whole_run` of the final report. */
struct fips_table_style fips_table_style_for(const struct fips_settings *settings, bool whole_run,
                                             struct fips_terminal terminal);

static inline bool fips_has_live_tables(const struct fips_settings *settings)
{
    return !settings->quiet && (settings->period || settings->interval_s);
}

/* Valid when zeroed. */
struct fips_live_table {
    struct fips_totals totals; /* of the frames since anything was printed */
    struct fips_table_gist {
        struct fips_share {
            uint64_t key;
            double least, most; /* of 1 */
        } shares[2 * FIPS_LIVE_LINES];
        size_t count;
        enum fips_limit limit;
    } shown; /* of the last table */
    bool has_shown;
    unsigned differing; /* intervals in a row that were unlike it */
};

/* Returns whether it is time to print. */
bool fips_live_table_add(struct fips_live_table *live, const struct fips_settings *settings,
                         const struct fips_catalog *catalog, const struct fips_frame *frame);

/* Appends the table or the status line, and begins the next interval. */
void fips_live_table_print(struct fips_live_table *live, const struct fips_settings *settings,
                           const struct fips_catalog *catalog, struct fips_terminal terminal,
                           struct fips_text *out);
