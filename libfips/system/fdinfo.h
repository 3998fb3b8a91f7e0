/* One DRM client's /proc/PID/fdinfo/FD, as Linux's drm-usage-stats.rst defines it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "system/usage.h"

enum fips_engine_key {
    FIPS_ENGINE_NS,
    FIPS_ENGINE_CYCLES,
    FIPS_ENGINE_TOTAL_CYCLES,
    FIPS_ENGINE_CAPACITY,
    FIPS_ENGINE_MAX_HZ,
    FIPS_ENGINE_CURRENT_HZ,
    FIPS_ENGINE_KEY_COUNT
};

struct fips_fdinfo_engine {
    char name[FIPS_ENGINE_NAME_BYTES];
    uint64_t values[FIPS_ENGINE_KEY_COUNT];
    bool has[FIPS_ENGINE_KEY_COUNT];
};

struct fips_fdinfo {
    char driver[32], pdev[32], client_id[24]; /* empty where the kernel does not say */
    double memory_bytes, frequency_mhz;       /* NAN likewise */
    struct fips_fdinfo_engine engines[FIPS_MAX_ENGINES];
    size_t engine_count;
};

/* Overwrites `text`. */
void fips_fdinfo_parse(struct fips_fdinfo *info, char *text);

/* Adds each engine's activity since `before` to `usage`. A counter that has stepped back is raised
 * to its old value in `now`. */
void fips_fdinfo_compare(struct fips_fdinfo *now, const struct fips_fdinfo *before,
                         uint64_t wall_ns, struct fips_usage *usage);

/* Whether the client has ever had work done. */
bool fips_fdinfo_has_worked(const struct fips_fdinfo *info);
