/* Draws by primitive mode, in a form that takes a few instructions per draw. */
#pragma once

#include <stdbool.h>

#include "records/api_counters.h"

enum {
    FIPS_NO_MODE = 15,
    FIPS_MODES = 16
};

/* A draw only checks that it makes whole primitives; the division waits for the frame's end. */
struct fips_mode_count {
    uint64_t calls, instanced_calls;
    uint64_t vertices, spare_vertices; /* spare ones are part of no primitive */
    uint64_t more_runs; /* strips, fans and the like, beyond one for each of `calls` */
    uint64_t reciprocal, multiple_limit; /* n * reciprocal <= multiple_limit if step divides n */
    int32_t least;                       /* more than any draw has, until the count is opened */
    uint32_t step;
};

enum {
    FIPS_ARRAYS,
    FIPS_ELEMENTS,
    FIPS_RESTARTED, /* with primitive restart, which leaves the number of primitives unknown */
    FIPS_DRAW_KINDS
};

struct fips_draw_counts {
    struct fips_mode_count all[FIPS_DRAW_KINDS * FIPS_MODES];
    struct fips_mode_count *indexed; /* where the modes for elements begin just now */
    uint64_t used;                   /* a bit for each of those counts that has had a draw */
    uint32_t unknown_used;           /* likewise, since the last take */
    uint64_t unknown[FIPS_MODES];
};

void fips_draw_counts_init(struct fips_draw_counts *counts);

static inline void fips_draw_counts_set_restart(struct fips_draw_counts *counts, bool on)
{
    counts->indexed = &counts->all[(size_t)(on ? FIPS_RESTARTED : FIPS_ELEMENTS) * FIPS_MODES];
}

/* Before the count's first draw. A frame's end then looks only at the few that are in use. */
void fips_draw_counts_open(struct fips_draw_counts *counts, struct fips_mode_count *count);

/* Adds the counts to `counters`, and zeroes them. */
void fips_draw_counts_take(struct fips_draw_counts *counts, union fips_counters *counters);
