/* The spans of one context, measured by one of three methods. The context must be current. */
#pragma once

#include "gl/measure/batches.h"
#include "gl/measure/drain.h"
#include "gl/measure/hw_counters/hw_counters.h"
#include "gl/measure/queries.h"
#include "gl/measure/timeline.h"

struct fips_timer;

/* The two ways to time spans. */
struct fips_timing {
    /* Ending a span flushes and waits, so it cannot happen inside the program's counting queries.
     * The span's time includes that of its calls. */
    bool drains;
    void (*begin_interval)(struct fips_timer *timer);
    void (*end_interval)(struct fips_timer *timer, bool is_last);
    /* Returns the GPU time of the span that ends, if that is known at once. */
    uint64_t (*switch_span)(struct fips_timer *timer, struct fips_span *next);
    uint64_t (*end_work)(struct fips_timer *timer, int64_t begun);

    /* Use FIPS_TIMER_STEP for the rest, which may be NULL. */

    /* Before timing a call that draws to the window. On X11 the frame's first such call waits for
     * the display, which must not count as its GPU time. */
    void (*await_window)(struct fips_timer *timer);
    /* Before opening the span of a dispatch, on a driver that has a compute batch. */
    void (*begin_dispatch)(struct fips_timer *timer);
    void (*end_primitive)(struct fips_timer *timer); /* after glEnd */
    /* Waits for the program's work, so that an experiment has the GPU; and after that has finished.
     */
    void (*take_over)(struct fips_timer *timer);
    void (*hand_back)(struct fips_timer *timer);
};

extern const struct fips_timing fips_timing_by_queries, fips_timing_by_drains;

#define FIPS_TIMER_STEP(timer, step)                                                               \
    ((timer)->timing->step ? (timer)->timing->step(timer) : (void)0)

struct fips_timer {
    struct fips_gl_state *state;
    struct fips_thread_clock *clock; /* of the thread where the context is current */
    enum fips_method method;
    const struct fips_timing *timing;
    enum fips_gpu_source software_source; /* FIPS_GPU_UNKNOWN on hardware */
    bool is_software, is_immediate;
    bool has_true_stamps;  /* timestamps around a frame give its GPU time */
    struct fips_span span; /* open if it has a row */
    struct fips_queries queries;
    struct fips_batches batches;
    struct fips_timeline *timeline;       /* NULL without --timeline */
    struct fips_hw_counters *hw_counters; /* NULL until counters are selected */
    struct fips_hw_counter_selection *selection;

    struct fips_drainer drainer;
    bool drained;       /* serial: nothing is queued that the next span would be charged for */
    bool has_window;    /* serial: the driver has its buffer for this frame */
    bool about_to_wait; /* so a drain costs nothing */

    /* A busy interval runs from the first GPU work after a flush to the next flush. */
    bool is_busy, is_stamped; /* one is open; and has its first timestamp */
    uint32_t intervals;       /* in this frame */
    uint64_t gpu_clock_ns,
        gpu_clock_at_ns;       /* a reading of the GPU's clock, and when it was taken */
    uint64_t gpu_clock_due_ns; /* for the next */

    bool chains; /* in this frame, spans need nothing but their queries */
    uint32_t switches;
    uint64_t switch_ns; /* what one took lately */
    uint64_t random;
};

enum fips_urgency {
    FIPS_WHEN_DUE, /* once a frame, and only when the results are probably there */
    FIPS_ONCE_A_FRAME,
    FIPS_AT_ONCE,
};

/* `context_number` is the context's number in the timeline. */
void fips_timer_init(struct fips_timer *timer, struct fips_gl_state *state,
                     struct fips_hw_counter_selection *selection, uint32_t context_number);

/* No span may be open. */
void fips_timer_set_method(struct fips_timer *timer, enum fips_method method);

/* Follows the plan in the state's slicer. */
void fips_timer_begin_frame(struct fips_timer *timer);

enum fips_gpu_source fips_timer_source(const struct fips_timer *timer);

/* Before GPU work, unless `is_busy`. Needs fips_state_may_time. */
void fips_timer_begin_interval(struct fips_timer *timer);

/* After the step `begin_dispatch`, once the span is open. In by_queries.c. */
void fips_timer_end_dispatch(struct fips_timer *timer);

/* False if a span that opened now would be charged for earlier work. Needs fips_state_may_time. */
static inline bool fips_timer_may_open(const struct fips_timer *timer)
{
    return !timer->timing->drains || fips_state_may_drain(timer->state) ||
           (timer->drained && !timer->span.row);
}

/* False if the open span would lose its time by ending now. */
static inline bool fips_timer_may_close(const struct fips_timer *timer)
{
    return !timer->timing->drains || fips_state_may_drain(timer->state) || !timer->span.row;
}

/* Ends the open span, if any, and opens one for `row` unless that is 0. Needs
 * fips_state_may_time. Unless `clocked`, its cost may be estimated, and the clock left as it is. */
void fips_timer_switch(struct fips_timer *timer, uint32_t row, uint32_t site_row, bool clocked);

/* Ends the open span, before a call that must not see our query. */
void fips_timer_pause(struct fips_timer *timer);

/* The same before a flush or a wait, after which the GPU may fall idle. `is_last` if the context
 * may have no more work in this frame. */
void fips_timer_flushing(struct fips_timer *timer, bool is_last);

/* Around work of ours, which the second returns the time of. */
static inline int64_t fips_timer_begin_work(struct fips_timer *timer)
{
    fips_thread_clock_lap(timer->clock, FIPS_IN_PROGRAM);
    return timer->clock->time.fips_ns;
}

static inline uint64_t fips_timer_end_work(struct fips_timer *timer, int64_t begun)
{
    fips_thread_clock_lap(timer->clock, FIPS_IN_FIPS);
    return (uint64_t)FIPS_MAX(timer->clock->time.fips_ns - begun, 0);
}

/* Leaves GL_TIME_ELAPSED to the program from now on. */
void fips_timer_give_up_elapsed(struct fips_timer *timer);

/* Passes the finished results of claimed queries to the recorder. False if they show that the
 * driver's timer always reads 0. In collect.c. */
bool fips_timer_collect(struct fips_timer *timer, enum fips_urgency urgency);

/* Tells the recorder that the claimed queries will have no result. In collect.c. */
void fips_timer_abandon(struct fips_timer *timer, bool count_as_dropped);
