#include "usage/lottery.h"

#include "base/util.h"

void fips_lottery_begin(struct fips_lottery *lottery, uint64_t frames)
{
    lottery->frames_left = FIPS_MAX(frames, 1);
    lottery->lot = (double)(fips_random(&lottery->random) >> 11) * 0x1p-53;
    lottery->spent = 0;
}

struct fips_plan fips_lottery_draw(struct fips_lottery *lottery, struct fips_plan plan)
{
    double frames_left = (double)lottery->frames_left--;
    /* A frame that is sure to be timed stands for no other, so the draw is among the rest. */
    if (plan.one_in <= 1)
        return plan;
    double before = lottery->spent;
    lottery->spent = frames_left > 1 ? before + (1 - before) / frames_left : 1;
    plan.timed |= lottery->lot >= before && lottery->lot < lottery->spent;

    /* Estimates weigh a timed frame by its chance, which is now that of either draw. */
    double missed = (1 - 1.0 / plan.one_in) * (1 - (lottery->spent - before));
    plan.one_in = missed > 0 ? FIPS_MAX((uint32_t)(1 / (1 - missed) + 0.5), 2) : 1;
    return plan;
}
