/* For --timeline: when each span of one context ran. The context must be current. */
#pragma once

#include "model/frame.h"

struct fips_call;
struct fips_context;

struct fips_timeline {
    uint32_t context, thread;
    uint64_t opened_ns; /* when the open span began */
    uint64_t gpu_clock_ns,
        gpu_clock_at_ns; /* a reading of the GPU's clock, and when it was taken */

    /* Since the last hand-over. A span's slot is its index here, and later in its frame record. */
    uint32_t count;
    uint64_t omitted;
    struct fips_frame_span spans[FIPS_MAX_FRAME_SPANS];
};

/* NULL without --timeline. These three accept NULL. */
struct fips_timeline *fips_timeline_create(void);
void fips_timeline_destroy(struct fips_timeline *timeline);
void fips_timeline_bind(struct fips_timeline *timeline);

/* Records the open span's CPU side and returns its slot. */
uint32_t fips_timeline_close_span(struct fips_context *context);

/* Records a call that belongs to no span, such as a swap or a wait. */
void fips_timeline_add_call(const struct fips_call *call);

/* Compares the two clocks. Does not wait for the GPU. */
void fips_timeline_read_gpu_clock(struct fips_context *context);
