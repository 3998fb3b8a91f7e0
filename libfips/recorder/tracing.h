/* Chooses the frames to trace (records/trace.h), and gathers the contexts' events. A frame's
 * structure seldom changes, so traces follow new content at once and then grow rare. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#include "records/trace.h"

/* Valid when zeroed. */
struct fips_tracing {
    atomic_bool has_unseen_readers; /* for good; needs no lock */
    bool has_passes;                /* other than windows. Without any, there is nothing to trace */
    uint32_t number;                /* of the open trace or the last, from 1 */
    uint32_t frames_left;           /* of the open trace; 0 if there is none */
    uint32_t frames_to_next, gap_frames;
    uint64_t next_ns; /* none begins earlier */
    double cost_ns;   /* of the open one */
    struct fips_trace *open;
};

/* A shader or a pass has been used for the first time, or recording has begun. */
void fips_tracing_see_new_content(struct fips_tracing *tracing);

/* A context has work left that needs a trace. */
void fips_tracing_ask(struct fips_tracing *tracing);

/* As a recorded frame begins. `is_affordable` lets the first few traces come before they are paid
 * for. Returns the number of the trace that the frame is in, or 0. */
uint32_t fips_tracing_plan(struct fips_tracing *tracing, uint64_t frame, uint64_t now_ns,
                           bool is_affordable);

/* Ignores those of an earlier trace. */
void fips_tracing_add(struct fips_tracing *tracing, uint32_t number,
                      const struct fips_event *events, size_t count, bool is_partial);

/* Returns the trace that the frame has completed, or NULL. */
const struct fips_trace *fips_tracing_end_frame(struct fips_tracing *tracing, double cost_ns,
                                                uint64_t now_ns);

/* Ends the open trace early. Returns its whole frames, or NULL if it has none. */
const struct fips_trace *fips_tracing_cut(struct fips_tracing *tracing);

void fips_tracing_free(struct fips_tracing *tracing);
