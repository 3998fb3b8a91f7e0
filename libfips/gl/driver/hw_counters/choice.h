/* From the names that a user typed to a context's hardware counters. */
#pragma once

#include "analysis/readings.h"
#include "gl/driver/hw_counters/list.h"

struct fips_choice {
    struct fips_chosen {
        const struct fips_hw_counter *counter;
        bool with_set; /* it was asked for, and is reported, as set.name */
    } chosen[FIPS_MAX_HW_COUNTERS];
    size_t count;
};

/* `names` are separated by commas; each is a counter, set.counter, or a whole set. Takes what it
 * can, and adds a line to `complaints` for each name that it cannot. */
void fips_choose(struct fips_choice *choice, const struct fips_hw_counter_list *list,
                 const char *names, struct fips_text *complaints);
