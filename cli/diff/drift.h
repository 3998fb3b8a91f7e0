/* Finds the rows that seem unchanged, whose common movement may be the machine's. */
#pragma once

#include "diff/timings.h"

struct drift {
    struct timing *reference; /* their sum; NULL if there are none */
    bool *members;            /* by row */
    size_t member_count;
};

/* The rows must have their calls, ms and shares. */
struct drift drift_find(const struct comparison *comparison);
void drift_free(struct drift *drift);
