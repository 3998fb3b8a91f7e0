/* Chooses the main window, whose swaps end the frames: the one that presents the most work. The
 * recorder cannot leave this to the analysis, since --start, --end and --filmstrip count frames as
 * they come. Valid when zeroed. */
#pragma once

#include "base/util.h"
#include <stdbool.h>

enum {
    FIPS_MAX_WINDOWS = 16
};

struct fips_windows {
    uint64_t swaps;
    unsigned main;
    struct fips_window_record {
        uint32_t key;
        uint64_t last_swap; /* by the count above; 0 if unused */
        uint64_t gap;       /* the most swaps between two of its own, lately */
        double work_ns;     /* fades with every swap of any window */
    } all[FIPS_MAX_WINDOWS];
};

static inline uint32_t fips_window_key(uintptr_t handle)
{
    return fips_hash_short(handle);
}

/* Whether this swap ends a frame. `work_ns` is what its thread has done since its last swap. */
bool fips_windows_swap(struct fips_windows *windows, uint32_t key, uint64_t work_ns);

/* GPU time, which is known only some swaps later. */
void fips_windows_add_work(struct fips_windows *windows, uint32_t key, uint64_t ns);
