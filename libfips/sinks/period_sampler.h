/* Has one frame of the next so many timed, each with the same chance. Over when zeroed. */
#pragma once

#include "recorder/sampler.h"

struct fips_period_sampler {
    uint64_t random;
    uint64_t frames_left; /* lowering it gives the rest of the chance to fewer frames */
    double pick;          /* the frame whose share of 0..1 holds this wins */
    double spent;         /* the shares so far */
};

void fips_period_sampler_begin(struct fips_period_sampler *sampler, uint64_t frames);

/* The sampler's plan for the next frame, joined with the draw. The sampler must not be over. */
struct fips_plan fips_period_sampler_draw(struct fips_period_sampler *sampler,
                                          struct fips_plan plan);
