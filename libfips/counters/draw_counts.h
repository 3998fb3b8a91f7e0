/* Draws by primitive mode, in a form that takes a few instructions per draw. */
#pragma once

#include <stdbool.h>

#include "profile/counters.h"

enum {
    FIPS_NO_MODE = 15,
    FIPS_MODES = 16
};

/* A draw only checks that its vertices make whole primitives. Dividing waits for the frame's end.
 */
struct fips_mode_count {
    uint64_t calls, instanced_calls;
    uint64_t vertices, spare_vertices; /* spare ones are part of no primitive */
    uint64_t more_runs; /* strips, fans and the like, beyond one for each of `calls` */
    uint64_t reciprocal, multiple_limit; /* n * reciprocal <= multiple_limit if step divides n */
    int32_t least;
    uint32_t step;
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
