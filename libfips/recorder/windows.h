/* Frames belong to the window that presents the most work. Valid when zeroed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    FIPS_MAX_WINDOWS = 16
};

struct fips_windows {
    uint64_t swaps;
    unsigned main;
    struct fips_window_record {
        uintptr_t id;
        uint64_t last_swap; /* by the count above; 0 if unused */
        uint64_t gap;       /* the most swaps between two of its own, lately */
        double work_ns;     /* fades with every swap of any window */
    } all[FIPS_MAX_WINDOWS];
};

/* Whether this swap ends a frame. `work_ns` is what its thread has done since its last swap. */
bool fips_windows_swap(struct fips_windows *windows, uintptr_t id, uint64_t work_ns);
