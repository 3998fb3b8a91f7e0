/*
 * The counters of each row over many frames, of which only some were measured. As with time,
 * measured calls count as measured, and the others at the weighted rate of those.
 * Valid when zeroed.
 */
#pragma once

#include "records/catalog.h"
#include "records/frame.h"

enum {
    FIPS_MAX_HW_COUNTER_ROWS = 4096
};

struct fips_tally {
    double calls, value; /* as measured; an averaged counter has no use for `value` */
    double weight, weighted_value;
};

struct fips_tallies {
    uint32_t count, overflowed;
    uint32_t
        patience[FIPS_MAX_HW_COUNTERS]; /* timed frames until a counter counts as switched off */
    uint16_t of_row[FIPS_MAX_ROWS];     /* counts from 1 */
    struct fips_tally tallies[FIPS_MAX_HW_COUNTER_ROWS][FIPS_MAX_HW_COUNTERS];
};

/* Needs every timed frame, once there has been a reading. */
void fips_tallies_add(struct fips_tallies *tallies, const struct fips_catalog *catalog,
                      const struct fips_frame *frame);

/* Starts again from zero. The rates of counters that are still being measured hold until there are
 * newer ones. */
void fips_tallies_restart(struct fips_tallies *tallies);

/* A summed counter's total over `calls`, or an averaged one's mean. False if never measured. */
bool fips_tallies_result(const struct fips_tallies *tallies, uint32_t row, uint32_t slot,
                         bool averaged, double calls, double *result);
