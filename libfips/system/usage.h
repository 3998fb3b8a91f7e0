/* What one process used over a stretch of time. docs/reference/monitor.md gives each figure's
 * source. */
#pragma once

#include <math.h>
#include <stddef.h>

enum fips_usage_source {
    FIPS_USAGE_UNKNOWN,
    FIPS_USAGE_FDINFO,
    FIPS_USAGE_SYSFS,
    FIPS_USAGE_NVML,
    FIPS_USAGE_TIMING
};

enum {
    FIPS_MAX_ENGINES = 16,
    FIPS_ENGINE_NAME_BYTES = 32
};

struct fips_engine_usage {
    char name[FIPS_ENGINE_NAME_BYTES]; /* letters, digits, '-' and '_' only */
    double percent;
};

/* An unknown figure is NAN. CPU percentages are of one core. */
struct fips_usage {
    double cpu_user_percent, cpu_system_percent;
    double gpu_percent, gpu_idle_percent;
    double frequency_mhz, voltage_v, power_w;
    double gpu_memory_bytes, resident_bytes;
    struct fips_engine_usage engines[FIPS_MAX_ENGINES];
    size_t engine_count;
    enum fips_usage_source source; /* of gpu_percent */
};

/* "fdinfo" and so on; "" for FIPS_USAGE_UNKNOWN. */
extern const char *const fips_usage_source_words[];

struct fips_usage fips_usage_unknown(void);

/* Gives the GPU's load, unless it is NAN or an earlier source has given it. */
void fips_usage_offer_load(struct fips_usage *usage, double percent, enum fips_usage_source source);

/* Adds to the engine of that name, up to 100%. */
void fips_usage_add_engine(struct fips_usage *usage, const char *name, double percent);
