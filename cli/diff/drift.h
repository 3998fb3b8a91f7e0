/* Finds the rows that did not change, whose common movement is the machine's. */
#pragma once

#include "diff/level.h"

struct drift {
    struct level *reference; /* their sum; NULL if there are none */
    bool *members;           /* by row */
    size_t member_count;
    double scatter; /* how far they disagree, as a variance */
};

/* The rows must have their calls, ms and shares. */
struct drift drift_find(const struct comparison *comparison);
void drift_free(struct drift *drift);
