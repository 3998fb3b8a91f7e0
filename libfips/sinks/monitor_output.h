/* Gets this process's periods written: by the launcher while there is one, else right here. */
#pragma once

#include "sinks/launcher.h"
#include "sinks/writer.h"

/* Set the first three members, and zero the rest. */
struct fips_monitor_output {
    const char *path;
    const struct fips_launcher *launcher;
    struct fips_writer *capture;

    struct fips_periods *periods;
    struct fips_usage_writer *writer; /* NULL while the launcher does the work */
    struct fips_channel file;
};

/* NULL when out of memory. */
struct fips_periods *fips_monitor_output_open(struct fips_monitor_output *output);

/* Call when one of the counts in `periods` has advanced. */
void fips_monitor_output_update(struct fips_monitor_output *output);

/* At exit, in place of the last update. */
void fips_monitor_output_close(struct fips_monitor_output *output);
