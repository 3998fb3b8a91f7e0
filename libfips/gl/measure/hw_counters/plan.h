/* The selected counters of one context, split into batches that one handle can measure. */
#pragma once

#include "analysis/readings.h"
#include "gl/driver/hw_counters/backend.h"
#include "gl/measure/hw_counters/selection.h"

struct fips_batch {
    struct fips_hw_counter_run run;
    const uint8_t *slots; /* each counter's number in the process */
    bool off;             /* refused by the driver, or left to the program */
    GLuint active;        /* in the open span */
    GLuint *idle;         /* with room for all its handles */
    size_t idle_count, handle_count;
};

/* Valid when zeroed. */
struct fips_hw_counter_plan {
    struct fips_hw_counter_gl gl;
    unsigned generation;
    struct fips_hw_counter counters[FIPS_MAX_HW_COUNTERS]; /* without their descriptions */
    uint8_t slots[FIPS_MAX_HW_COUNTERS];
    struct fips_batch batches[FIPS_MAX_HW_COUNTERS];
    size_t batch_count;
};

/* Follows the process's selection. The plan must have no handles. */
void fips_hw_counter_plan_make(struct fips_hw_counter_plan *plan, struct fips_gl_state *state,
                               struct fips_hw_counter_selection *selection);

/* A handle to begin, pooled or new; 0 if the driver gives no more. */
GLuint fips_batch_take(struct fips_batch *batch);

static inline void fips_batch_give_back(struct fips_batch *batch, GLuint handle)
{
    batch->idle[batch->idle_count++] = handle;
}

/* Empties the pool, deleting the handles if their context `is_current`. */
void fips_batch_free(struct fips_batch *batch, bool is_current);

static inline bool fips_batch_is_vendors(const struct fips_batch *batch)
{
    return batch->run.backend->is_vendors;
}
