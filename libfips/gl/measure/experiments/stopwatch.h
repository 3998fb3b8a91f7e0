/* Keeps the GPU work of experiments apart from the program's: it is the `fips` part of a frame's
 * account, and no part of the frame's GPU time. Also times single repeats. */
#pragma once

#include "gl/measure/kit.h"
#include "gl/measure/timer.h"
#include "sinks/experiments/task.h"

/* Set the timer, and zero the rest. */
struct fips_stopwatch {
    struct fips_timer *timer;
    int64_t begun;
    bool is_drained;

    GLuint stamps[2]; /* of a lap */
    uint64_t wall_ns, cpu_ns;
    struct fips_render_clocks clocks;
};

/* Ends the open span. The time until the stop is ours. */
void fips_stopwatch_start(struct fips_stopwatch *watch);

/* Before our first GPU work: waits for the program's. Needs fips_state_may_drain. */
void fips_stopwatch_drain(struct fips_stopwatch *watch);

/* After our last: waits for it. */
void fips_stopwatch_settle(struct fips_stopwatch *watch);

/* Returns what all of it cost. */
uint64_t fips_stopwatch_stop(struct fips_stopwatch *watch);

/* Around one draw, between the drain and the settling. */
void fips_stopwatch_begin_lap(struct fips_stopwatch *watch, const struct fips_kit *kit);
struct fips_work fips_stopwatch_end_lap(struct fips_stopwatch *watch, struct fips_kit *kit);
