/* The selected meters of one context, parted into batches that one handle can measure. */
#pragma once

#include "gl/driver/hw_counters/backend.h"
#include "model/readings.h"

struct fips_context;

struct fips_batch {
    struct fips_meter_run run;
    const uint8_t *slots; /* each meter's number in the process */
    bool off;             /* refused by the driver, or left to the program */
    GLuint active;        /* in the open span */
    GLuint *idle;         /* with room for all its handles */
    size_t idle_count, handle_count;
};

/* Valid when zeroed. */
struct fips_meter_plan {
    struct fips_meter_gl gl;
    unsigned generation;
    struct fips_meter meters[FIPS_MAX_METERS]; /* without their descriptions */
    uint8_t slots[FIPS_MAX_METERS];
    struct fips_batch batches[FIPS_MAX_METERS];
    size_t batch_count;
};

/* Follows the process's selection. The plan must have no handles. */
void fips_meter_plan_make(struct fips_meter_plan *plan, struct fips_context *context);

/* A handle to begin, pooled or new; 0 if the driver gives no more. */
GLuint fips_batch_take(struct fips_batch *batch, const struct fips_meter_gl *gl);

static inline void fips_batch_give_back(struct fips_batch *batch, GLuint handle)
{
    batch->idle[batch->idle_count++] = handle;
}

/* Empties the pool, deleting the handles unless `gl` is NULL. */
void fips_batch_free(struct fips_batch *batch, const struct fips_meter_gl *gl);

static inline bool fips_batch_is_vendors(const struct fips_batch *batch)
{
    return batch->run.meters->backend->is_vendors;
}
