/* How much the machine's speed may differ from one run to the next. The evidence is how much it
 * varied within the runs, so steady captures are given no allowance. */
#pragma once

#include "diff/comparison.h"

/* Relative variances of one run. */
struct noise {
    double gpu;   /* of all rows together */
    double frame; /* of the frame time and its parts */
    double busy;  /* the same, for the busy time in a frame */
};

struct noise noise_find(const struct comparison *comparison);
