/* The spans of one context, measured by one of three methods. The context must be current. */
#pragma once

#include "gl/measure/hw_counters/hw_counters.h"
#include "gl/measure/queries.h"
#include "gl/measure/timeline.h"

struct fips_timer {
    enum fips_method method;
    struct fips_span span; /* open if it has a row */
    struct fips_queries queries;
    struct fips_timeline *timeline;       /* NULL without --timeline */
    struct fips_hw_counters *hw_counters; /* NULL until counters are selected */
    unsigned program_statistics; /* a fips_statistic_bit for each query that it has active */

    bool drained; /* serial: nothing is queued that the next span would be charged for */
    bool calibrated;
    uint64_t empty_finish_ns;

    uint64_t last_clock_ns;
    uint64_t frame_draws; /* since the last fips_timer_begin_frame */
    uint32_t clock_stride, clock_countdown;
    uint64_t random;
};

void fips_timer_init(struct fips_context *context);
void fips_timer_begin_frame(struct fips_context *context);

/* The time now; the reading is added to our cost. */
uint64_t fips_timer_read_clock(struct fips_context *context);

/* 0 if this draw should not be clocked, or else how many draws it stands for. */
unsigned fips_timer_draw_lot(struct fips_timer *timer);
static inline unsigned fips_timer_sample_clock(struct fips_timer *timer)
{
    if (timer->clock_countdown && timer->method != FIPS_METHOD_SERIAL) {
        timer->clock_countdown--;
        return 0;
    }
    return fips_timer_draw_lot(timer);
}

/* Ends the open span, if any, and opens one for `row` unless that is 0. Needs
 * fips_context_may_time. */
void fips_timer_switch(struct fips_context *context, uint32_t row, uint32_t site_row);

/* The same, booking its cost `stands_for` times. Returns the time afterwards. */
uint64_t fips_timer_switch_clocked(struct fips_context *context, uint32_t row, uint32_t site_row,
                                   unsigned stands_for);

/* Leaves GL_TIME_ELAPSED to the program from now on. */
void fips_timer_give_up_elapsed(struct fips_context *context);

/* Deletes all our queries and goes over to the serial method. */
void fips_timer_give_up_queries(struct fips_context *context);
