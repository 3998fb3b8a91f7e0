/* The two sinks that sum frames and print them as a text table. */
#pragma once

#include "recorder/recorder.h"
#include "sinks/launcher.h"

/* Sums the whole run, and prints the final report unless the launcher will. */
struct fips_run_totals {
    const struct fips_settings *settings;
    struct fips_run *run; /* the launcher's slot, if there is one */
    const struct fips_launcher *launcher;
    struct fips_recorder *recorder; /* hears of new scenes */
};

/* Prints a table at every --interval or --period. */
struct fips_live_table {
    const struct fips_settings *settings;
    const struct fips_catalog *catalog;
    struct fips_totals *totals; /* since the last table; zeroed at first */
};

extern const struct fips_sink_calls fips_run_totals_sink, fips_live_table_sink;
