/* What sysfs, hwmon and devfreq say of a whole device. Valid when zeroed. */
#pragma once

#include "system/clients.h"

enum fips_gauge {
    FIPS_GAUGE_BUSY_PERCENT,
    FIPS_GAUGE_IDLE_MS,
    FIPS_GAUGE_MHZ,
    FIPS_GAUGE_VOLTS,
    FIPS_GAUGE_WATTS,
    FIPS_GAUGE_JOULES,
    FIPS_GAUGE_COUNT
};

struct fips_sysfs {
    char node[sizeof((struct fips_client *)0)->node];
    struct fips_gauge_file {
        struct fips_path path;
        double scale, last;
    } gauges[FIPS_GAUGE_COUNT];
};

/* Adds what is known of the client's device to `usage`. */
void fips_sysfs_read(struct fips_sysfs *sysfs, const char *root, const struct fips_client *client,
                     uint64_t wall_ns, struct fips_usage *usage);
