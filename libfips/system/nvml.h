/* NVIDIA's management library, loaded on first use. One thread at a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "system/usage.h"

enum {
    FIPS_NVML_ENGINES = 4
};

/* Those that the driver lacks are NULL. */
struct fips_nvml_library {
    int (*init)(void);
    int (*shutdown)(void);
    int (*count)(unsigned *);
    int (*by_index)(unsigned, void **);
    int (*minor)(void *, unsigned *);
    int (*rates)(void *, void *);
    int (*memory)(void *, void *);
    int (*clock)(void *, int, unsigned *);
    int (*power)(void *, unsigned *);
    int (*processes)(void *, unsigned *, void *);
    int (*samples)(void *, void *, unsigned *, uint64_t);
    bool is_exiting; /* set by an exit handler: NVML may have been finalised, and is not called */
};

/* Whatever links this module defines it, zeroed. */
extern struct fips_nvml_library fips_nvml_library;

/* What is kept between readings for one process. Valid when zeroed. */
struct fips_nvml {
    bool tried, started;
    void *device;
    bool has_other_devices; /* the process has other devices open too */
    uint64_t chosen_for_ns;
    bool knows_process; /* not so from a container, where NVML's process ids are the host's */
    bool lists_process; /* with its memory, and not just in the samples */
    bool has_samples;
    uint64_t newest_sample_us, unsampled_ns;
    double percent[FIPS_NVML_ENGINES];
};

/* Any thread may call this; reading does. */
void fips_nvml_load(void);

/* Adds to `usage`. `minors` has a bit for each /dev/nvidiaN that the process has open. */
void fips_nvml_read(struct fips_nvml *nvml, uint32_t pid, uint64_t minors, uint64_t wall_ns,
                    struct fips_usage *usage);
void fips_nvml_close(struct fips_nvml *nvml);
