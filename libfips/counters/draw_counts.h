/* Draws by primitive mode, in a form that takes a few instructions per draw. */
#pragma once

#include <stdbool.h>

#include "profile/counters.h"

enum {
    FIPS_NO_MODE = 15,
    FIPS_MODES = 16
};

struct fips_mode_count {
    uint64_t calls, vertices, primitives;
    /* Primitives are (vertices - skipped) * reciprocal >> 33, given at least `least` vertices. */
    uint64_t reciprocal;
    int32_t least, skipped;
};

struct fips_draw_counts {
    struct fips_mode_count arrays[FIPS_MODES], elements[FIPS_MODES];
    /* With primitive restart on, only the indices' values would tell the primitives. */
    struct fips_mode_count restarted[FIPS_MODES];
    struct fips_mode_count *indexed; /* one of the two */
    uint64_t unknown[FIPS_MODES];
};

void fips_draw_counts_init(struct fips_draw_counts *counts);

static inline void fips_draw_counts_set_restart(struct fips_draw_counts *counts, bool on)
{
    counts->indexed = on ? counts->restarted : counts->elements;
}

/* Adds the counts to `counters`, and zeroes them. */
void fips_draw_counts_take(struct fips_draw_counts *counts, union fips_counters *counters);
