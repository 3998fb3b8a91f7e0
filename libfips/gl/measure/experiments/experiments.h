/* Repeats the program's draws in private framebuffers, as the schedule asks. One for each context,
 * which must be current. docs/internals/experiments.md has the method. */
#pragma once

#include "gl/measure/timer.h"
#include "sinks/experiments/schedule.h"

struct fips_experiments;

enum {
    FIPS_DISPATCH_MODE = 0xffff /* in place of a draw's mode */
};

/* NULL when out of memory. */
struct fips_experiments *fips_experiments_create(struct fips_timer *timer,
                                                 struct fips_schedule *schedule);

/* Makes no GL call. Accepts NULL. */
void fips_experiments_destroy(struct fips_experiments *experiments);

/* Reports on the last frame. True if the new one has an experiment: then each of its draws must go
 * to fips_experiments_repeat, and all its GPU work to fips_experiments_meet. */
bool fips_experiments_begin_frame(struct fips_experiments *experiments);

/* Before a draw of that row. If it returns true, the caller makes the draw, and again for as long
 * as the second does. */
bool fips_experiments_repeat(struct fips_experiments *experiments, uint32_t row, GLenum mode);
bool fips_experiments_repeat_again(struct fips_experiments *experiments);

/* Before GPU work of that row. `refusal` is why the call cannot be repeated, if it is such a one.
 */
void fips_experiments_meet(struct fips_experiments *experiments, uint32_t row,
                           enum fips_refusal refusal);

/* Before a swap. Resets eglGetError, as the swap will. */
void fips_experiments_swapping(struct fips_experiments *experiments);

/* Before the program binds that framebuffer. Ours give way, so that no name can clash. */
void fips_experiments_binding(struct fips_experiments *experiments, GLenum target, GLuint name);

/* Before it deletes any, or leaves the context. */
void fips_experiments_give_way(struct fips_experiments *experiments);

/* Before a query that counts begins, and is added to the state's. */
void fips_experiments_query_starting(struct fips_experiments *experiments);

/* After conditional rendering begins, or ends with a query of 0. */
void fips_experiments_set_condition(struct fips_experiments *experiments, GLuint query,
                                    GLenum mode);
