/* Keeps a span and its queries in one of the driver's batches, where queries would otherwise
 * mislead.
 *
 * A driver submits a batch whenever it is full. If the GPU then runs dry, the span that was open is
 * charged for the wait. And iris submits dispatches in a batch of their own, which holds no query.
 * Both are met by flushing at moments of our choice. The context must be current. */
#pragma once

#include "gl/measure/queries.h"

struct fips_batches {
    bool may_flush;      /* not on a tiling GPU, where that would split a pass */
    bool splits_compute; /* the driver has a compute batch */
    bool isolates;       /* in this frame, spans are timed in batches of their own */
    uint32_t calls;      /* timed ones, in the batch that we began */
    bool is_dispatching; /* the call that is starting goes to the compute batch */
    bool has_compute;    /* which may hold work that queries would overtake */
    bool is_open;        /* a batch has been begun for the span that is about to open */
    bool is_stamp_held;  /* the open interval's first timestamp may not have been submitted */
};

void fips_batches_init(struct fips_batches *batches, const struct fips_driver *driver);
void fips_batches_begin_frame(struct fips_batches *batches, const struct fips_gl_state *state);

/* Submits all work, and has the GPU finish it before it starts on anything later. Does not wait. */
void fips_batches_order(struct fips_batches *batches, struct fips_gl_state *state);

/* Begins the next span's batch early, for what else has to lie in it. */
void fips_batches_open(struct fips_batches *batches, struct fips_gl_state *state);

/* Takes the place of fips_queries_switch while `isolates` is set. */
void fips_batches_switch(struct fips_batches *batches, struct fips_queries *queries,
                         enum fips_method method, const struct fips_span *ending,
                         struct fips_span *next);
