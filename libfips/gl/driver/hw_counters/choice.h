/* From the names that a user typed to meters on offer. */
#pragma once

#include "gl/driver/hw_counters/offer.h"
#include "model/readings.h"

struct fips_choice {
    struct fips_chosen {
        const struct fips_meter *meter;
        bool with_set; /* it was asked for, and is reported, as set.name */
    } chosen[FIPS_MAX_METERS];
    size_t count;
};

/* `names` are parted by commas; each is a counter, set.counter, or a whole set. Takes what it can,
 * and adds a line to `complaints` for each name that it cannot. */
void fips_choose(struct fips_choice *choice, const struct fips_offer *offer, const char *names,
                 struct fips_text *complaints);
