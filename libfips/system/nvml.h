/* NVIDIA's management library, loaded on first use. One thread at a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "system/usage.h"

enum {
    FIPS_NVML_ENGINES = 4
};

/* What is kept between readings for one process. Valid when zeroed. */
struct fips_nvml {
    bool tried, started;
    void *device;
    bool has_rivals; /* the process has other devices open too */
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
