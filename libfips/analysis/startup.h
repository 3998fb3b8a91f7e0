/* A program may flush or wait many times while it loads, and the recorder ends a frame at each. If
 * the program then begins to swap, all of those were only the beginning of frame 0. So the early
 * frames are also summed into one, in case that happens. */
#pragma once

#include "base/map.h"
#include "records/frame.h"

/* Valid when zeroed. */
struct fips_startup {
    struct fips_frame sum;
    uint64_t frames;
    size_t cell_capacity, span_capacity, reading_capacity, cpu_cell_capacity;
    struct fips_map cells; /* row -> 1 + its index in `sum` */
};

/* `sum` then has this frame's number and end. Without memory, some of its rows are left out. */
void fips_startup_add(struct fips_startup *startup, const struct fips_frame *frame);

void fips_startup_clear(struct fips_startup *startup);
