/* Finds the rows that did not change, whose common movement is the machine's. */
#pragma once

#include "diff/level.h"

struct drift {
    struct level *reference; /* their sum; NULL if they are too small a part of the frame */
    bool *members;           /* by row */
    size_t member_count;
    double scatter; /* how far they disagree, as a standard deviation */
};

/* The rows must have their calls and their ms. */
struct drift drift_find(const struct comparison *comparison, enum estimator estimator);
void drift_free(struct drift *drift);
