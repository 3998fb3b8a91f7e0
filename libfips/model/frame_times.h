/* How long frames took, where their CPU time went, and which were the worst. */
#pragma once

#include "model/catalog.h"
#include "model/frame.h"
#include "model/histogram.h"

enum {
    FIPS_WORST_FRAMES = 10
};

struct fips_long_frame {
    uint64_t number, duration_ns, doubt_ns, drain_ns;
    uint64_t cause_ns[FIPS_CAUSE_COUNT]; /* with drain_ns, they add up to the duration */
    struct fips_blame links, first_draws;
};

struct fips_frame_times {
    uint64_t cause_ns[FIPS_CAUSE_COUNT], drain_ns;
    struct fips_long_frame worst[FIPS_WORST_FRAMES]; /* longest first */
    struct fips_histogram times;
};

struct fips_long_frame fips_frame_causes(const struct fips_catalog *catalog,
                                         const struct fips_frame *frame);

void fips_frame_times_add(struct fips_frame_times *frames, const struct fips_catalog *catalog,
                          const struct fips_frame *frame);
void fips_frame_times_clear(struct fips_frame_times *frames);
