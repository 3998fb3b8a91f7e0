/* For --timeline: when each span of one context ran. The context must be current. */
#pragma once

#include "gl/measure/queries.h"

struct fips_timeline {
    uint32_t context, thread;
    uint64_t opened_ns; /* when the open span began */

    /* Since the last hand-over. A span's index is its index here, and later in its frame record. */
    uint32_t count;
    uint64_t omitted;
    struct fips_frame_span spans[FIPS_MAX_FRAME_SPANS];
};

/* NULL when out of memory. Free it with fips_pages_destroy. */
struct fips_timeline *fips_timeline_create(uint32_t context);

/* When the context becomes current on a thread. Accepts NULL. */
void fips_timeline_bind(struct fips_timeline *timeline);

/* Records when the span's calls were made, and returns its index. */
uint32_t fips_timeline_close_span(struct fips_timeline *timeline, const struct fips_span *span);

/* Returns the index, which is past the end if there was no room. */
uint32_t fips_timeline_add(struct fips_timeline *timeline, struct fips_frame_span span);
