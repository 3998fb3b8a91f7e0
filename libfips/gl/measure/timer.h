/* The spans of one context, measured by one of three methods. The context must be current. */
#pragma once

#include "gl/measure/hw_counters/hw_counters.h"
#include "gl/measure/queries.h"
#include "gl/measure/timeline.h"

struct fips_timer {
    struct fips_gl_state *state;
    enum fips_method method;
    struct fips_span span; /* open if it has a row */
    struct fips_queries queries;
    struct fips_timeline *timeline;       /* NULL without --timeline */
    struct fips_hw_counters *hw_counters; /* NULL until counters are selected */
    struct fips_hw_counter_selection *selection;

    bool drained; /* serial: nothing is queued that the next span would be charged for */
    bool calibrated;
    uint64_t empty_finish_ns;

    uint64_t last_clock_ns, clock_cost_ns;
    uint64_t frame_draws; /* since the last fips_timer_begin_frame */
    uint32_t clock_stride, clock_countdown;
    uint64_t random;
};

enum fips_urgency {
    FIPS_WHEN_DUE, /* once a frame, and only when the results are probably there */
    FIPS_ONCE_A_FRAME,
    FIPS_AT_ONCE,
};

/* `serial` is the context's number in the timeline. */
void fips_timer_init(struct fips_timer *timer, struct fips_gl_state *state,
                     struct fips_hw_counter_selection *selection, uint32_t serial);
void fips_timer_begin_frame(struct fips_timer *timer);

/* The time now; the reading is added to our cost. */
uint64_t fips_timer_read_clock(struct fips_timer *timer);

unsigned fips_timer_restart_countdown(struct fips_timer *timer);

/* Picks draws to clock at random. 0 if this one is not picked, or else how many it stands for. */
static inline unsigned fips_timer_sample_clock(struct fips_timer *timer)
{
    if (timer->clock_countdown && timer->method != FIPS_METHOD_SERIAL) {
        timer->clock_countdown--;
        return 0;
    }
    return fips_timer_restart_countdown(timer);
}

/* Ends the open span, if any, and opens one for `row` unless that is 0. Needs
 * fips_state_may_time. */
void fips_timer_switch(struct fips_timer *timer, uint32_t row, uint32_t site_row);

/* The same, counting its cost `stands_for` times. Returns the time afterwards. */
uint64_t fips_timer_switch_clocked(struct fips_timer *timer, uint32_t row, uint32_t site_row,
                                   unsigned stands_for);

/* A shortcut for fips_timer_switch. False if the case is not the usual one. */
static inline bool fips_timer_chain(struct fips_timer *timer, uint32_t row, uint32_t site_row)
{
    return timer->method == FIPS_METHOD_ELAPSED && !timer->timeline && !timer->hw_counters &&
           fips_queries_chain(&timer->queries, &timer->span, row, site_row, timer->last_clock_ns);
}

/* Ends the open span, before a flush, a wait or a call that must not see our query. */
void fips_timer_pause(struct fips_timer *timer);

/* Leaves GL_TIME_ELAPSED to the program from now on. */
void fips_timer_give_up_elapsed(struct fips_timer *timer);

/* Passes the finished results of claimed queries to the recorder. False if they show that the
 * driver's timer always reads 0. In collect.c. */
bool fips_timer_collect(struct fips_timer *timer, enum fips_urgency urgency);

/* Tells the recorder that the claimed queries will have no result. In collect.c. */
void fips_timer_abandon(struct fips_timer *timer, bool count_as_dropped);
