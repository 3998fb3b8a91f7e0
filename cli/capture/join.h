/*
 * Reads the launcher's records of sampled functions, and joins the samples to frames by their
 * times.
 *
 * A process writes a frame at once, but the launcher writes its samples a moment later. So the
 * frames of a sampled process wait here until a record has come that covers their time.
 */
#pragma once

#include <jansson.h>

#include "analysis/run.h"

/* Valid when zeroed. */
struct sample_join {
    uint64_t until_ns; /* every sample before this has come */
    struct fips_frame_queue frames;
    struct fips_cpu_cell *samples; /* in order of time; `thread` is still the kernel's id */
    size_t first, count;
};

/* These two are false for a bad value. */
bool join_apply_function(struct fips_catalog *catalog, const json_t *record);
bool join_apply_samples(struct sample_join *join, struct fips_run *run, const json_t *record);

/* In place of fips_run_add. */
void join_add_frame(struct sample_join *join, struct fips_run *run, const struct fips_frame *frame);

/* Passes the waiting frames on, with the samples that have come. */
void join_catch_up(struct sample_join *join, struct fips_run *run);
