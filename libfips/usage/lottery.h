/* Has one frame of the next so many timed, each with the same chance. Over when zeroed. */
#pragma once

#include "timing/pacer.h"

struct fips_lottery {
    uint64_t random;
    uint64_t frames_left; /* lowering it gives the rest of the chance to fewer frames */
    double lot;           /* the frame whose share of 0..1 holds this wins */
    double spent;         /* the shares so far */
};

void fips_lottery_begin(struct fips_lottery *lottery, uint64_t frames);

/* The pacer's plan for the next frame, joined with the draw. The lottery must not be over. */
struct fips_plan fips_lottery_draw(struct fips_lottery *lottery, struct fips_plan plan);
