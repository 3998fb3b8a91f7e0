#include "sinks/period_sampler.h"

#include "base/util.h"

void fips_period_sampler_begin(struct fips_period_sampler *sampler, uint64_t frames)
{
    sampler->frames_left = FIPS_MAX(frames, 1);
    sampler->pick = (double)(fips_random(&sampler->random) >> 11) * 0x1p-53;
    sampler->spent = 0;
}

struct fips_plan fips_period_sampler_draw(struct fips_period_sampler *sampler,
                                          struct fips_plan plan)
{
    double frames_left = (double)sampler->frames_left--;
    /* A frame that is sure to be timed stands for no other, so the draw is among the rest. */
    if (plan.one_in <= 1)
        return plan;
    double before = sampler->spent;
    sampler->spent = frames_left > 1 ? before + (1 - before) / frames_left : 1;
    plan.timed |= sampler->pick >= before && sampler->pick < sampler->spent;

    /* Estimates weigh a timed frame by its chance, which is now that of either draw. */
    double missed = (1 - 1.0 / plan.one_in) * (1 - (sampler->spent - before));
    plan.one_in = missed > 0 ? FIPS_MAX((uint32_t)(1 / (1 - missed) + 0.5), 2) : 1;
    return plan;
}
