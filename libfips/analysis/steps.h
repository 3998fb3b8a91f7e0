/* Turns traces (records/trace.h) into steps, and finds which step reads what another wrote. A step
 * is one visit of a pass: a framebuffer that serves two effects in turn is two steps. */
#pragma once

#include "base/map.h"
#include "records/catalog.h"

enum {
    FIPS_MAX_STEPS = 256,
    FIPS_STEP_OUTPUTS = 4
};

struct fips_step_set {
    uint64_t bits[FIPS_MAX_STEPS / 64];
};

static inline bool fips_steps_have(const struct fips_step_set *set, size_t step)
{
    return set->bits[step / 64] >> step % 64 & 1;
}

static inline void fips_steps_put(struct fips_step_set *set, size_t step, bool is_in)
{
    set->bits[step / 64] &= ~(UINT64_C(1) << step % 64);
    set->bits[step / 64] |= (uint64_t)is_in << step % 64;
}

static inline void fips_steps_join(struct fips_step_set *set, const struct fips_step_set *more)
{
    for (size_t i = 0; i < FIPS_MAX_STEPS / 64; i++)
        set->bits[i] |= more->bits[i];
}

static inline bool fips_steps_are_within(const struct fips_step_set *part,
                                         const struct fips_step_set *whole)
{
    uint64_t outside = 0;
    for (size_t i = 0; i < FIPS_MAX_STEPS / 64; i++)
        outside |= part->bits[i] & ~whole->bits[i];
    return !outside;
}

static inline bool fips_steps_are_none(const struct fips_step_set *set)
{
    return fips_steps_are_within(set, &(struct fips_step_set){0});
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `step`. */
#define FIPS_EACH_STEP(step, set)                                                                  \
    for (size_t step = 0; (step) < FIPS_MAX_STEPS; (step)++)                                       \
        if (fips_steps_have(set, step))
/* NOLINTEND(bugprone-macro-parentheses) */

struct fips_step {
    uint32_t pass, visit;                /* the visits of a frame count from 0 */
    uint32_t main_shader;                /* that has most of its time, or 0 */
    uint32_t reading_shader;             /* the last that was seen to read what it writes, or 0 */
    uint32_t outputs[FIPS_STEP_OUTPUTS]; /* the first resources that it writes; then zeros */
    double gpu_ms;
    double draws;  /* in a frame that has it */
    double place;  /* in the frame, from 0 to 1 */
    double frames; /* that were traced with it */
    bool only_clears;
    bool is_sink;     /* it writes to a window, or what the program or another API reads */
    bool may_be_read; /* by something that no trace has seen */
    struct fips_step_set inputs, readers;
    struct fips_step_set possible_readers; /* which include those */
};

struct fips_steps {
    size_t count;
    struct fips_step all[FIPS_MAX_STEPS]; /* in the order of the frame */
};

/* A row's time and how it was spent, for all rows of one op, shader and pass. */
struct fips_step_work {
    struct fips_row row;
    double gpu_ms;
    bool is_steady; /* it is drawn outside the frames in which a scene loads */
    bool is_traced;
    double weight;
};

/* Equal for the rows that share a struct fips_step_work. */
static inline uint64_t fips_step_work_key(const struct fips_row *row)
{
    return fips_row_hash(
        &(struct fips_row){.op = row->op, .shader = row->shader, .pass = row->pass});
}

/* `steps` must be zeroed. `work` maps each such key to its struct, and its time is shared out among
 * the steps. False when out of memory. */
bool fips_steps_find(struct fips_steps *steps, const struct fips_catalog *catalog,
                     const struct fips_trace *const *traces, size_t trace_count,
                     const struct fips_map *work);
