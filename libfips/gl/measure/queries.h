/* The timer queries of one context: pooled, read frames later, and never waited for. */
#pragma once

#include "gl/state/state.h"

enum {
    FIPS_MAX_QUERIES = 65536
};

struct fips_span {
    uint32_t row, site_row;
    GLuint query;            /* 0 if there was no room to measure it */
    uint32_t timeline_index; /* in the timeline, once it has ended */
    uint32_t bundle; /* with --by draw, the ticket of its draws (gl/state/draws/bundles.h) */
    uint64_t calls, cpu_ns;
    uint64_t returned_ns; /* from its last clocked call */
    uint64_t earliest_ns; /* it cannot have begun before this */
};

enum fips_query_role {
    FIPS_ENDS_SPAN,
    FIPS_PROBES, /* just before the next: their difference is what a query costs the GPU */
    FIPS_BEGINS_INTERVAL,
    FIPS_ENDS_INTERVAL /* its `calls` counts the query commands inside */
};

/* One query in flight. A timestamp ends the span it names, if any, and may begin the next. */
struct fips_pending_query {
    uint64_t value_ns, earliest_ns;
    uint64_t record; /* the frame record that awaits it */
    uint32_t row, calls, bundle;
    union {
        uint32_t timeline_index;
        uint32_t window; /* of an interval's end */
    };
    union {
        uint32_t site_row;
        uint32_t issuing_us; /* how long after `earliest_ns` an interval's end was asked for */
    };
    GLuint query; /* 0 once given up to the program */
    uint8_t role; /* enum fips_query_role */
    bool is_timestamp;
    bool has_sample; /* a sample of hardware counters awaits its time */
};

struct fips_query_pool {
    GLuint *names;
    size_t count, capacity;
};

struct fips_queries {
    struct fips_gl_state *state;

    /* A ring, indexed by ever-growing positions: first <= claimed <= end. A query is claimed
     * once it is known which frame record awaits it. */
    struct fips_pending_query *ring;
    size_t capacity, first, claimed, end;
    uint64_t unclaimed_spans, unclaimed_intervals; /* the first includes the second */
    uint64_t interval_earliest_ns;
    uint32_t commands; /* in the open interval */

    struct fips_query_pool idle[2]; /* by is_timestamp: a query keeps its first target */
    struct fips_map names;

    uint64_t last_timestamp_ns;           /* UINT64_MAX if lost */
    uint64_t interval_start_ns, probe_ns; /* likewise */
    uint64_t command_ns;                  /* of GPU time, at the least; if has_probed */
    bool has_probed, follows_probe;
    size_t spoiled_end; /* pending queries before this were in flight at a disjoint event */
    unsigned disjoints_seen, disjoints_given;
    unsigned zero_results; /* counted until the first real one */
    bool timer_ticks;
    uint32_t polled_epoch;
    uint32_t lag_frames;    /* how old a query must be for a poll; 0 until one has blocked */
    uint32_t window;        /* that the context swapped last */
    uint32_t blocked_polls; /* the latest, in a row */
};

static inline struct fips_pending_query *fips_pending_at(const struct fips_queries *queries,
                                                         size_t position)
{
    return &queries->ring[position & (queries->capacity - 1)];
}

/* Ends one span and begins the next; either may have no row. */
void fips_queries_switch(struct fips_queries *queries, enum fips_method method,
                         const struct fips_span *ending, struct fips_span *next);

/* A shortcut for the usual case: one span follows another, and there is room. False if it
 * is another case. */
bool fips_queries_chain(struct fips_queries *queries, enum fips_method method,
                        struct fips_span *span, uint32_t row, uint32_t site_row,
                        uint64_t earliest_ns);

/* Timestamps around the GPU's work. False if there is no room. */
bool fips_queries_begin_interval(struct fips_queries *queries, bool probes, uint64_t now_ns);
bool fips_queries_end_interval(struct fips_queries *queries, uint64_t now_ns);

/* Notes which frame record awaits the pending queries made since the last claim. */
void fips_queries_claim(struct fips_queries *queries, struct fips_receipt receipt);

/* Returns a finished query to its pool. */
static inline void fips_queries_recycle(struct fips_queries *queries,
                                        const struct fips_pending_query *pending)
{
    struct fips_query_pool *pool = &queries->idle[pending->is_timestamp];
    if (pending->query)
        pool->names[pool->count++] = pending->query;
}

/* Takes the query out of its pool. False if it is in none. */
bool fips_queries_remove_idle(struct fips_queries *queries, GLuint name);

/* If the name is one of ours, deletes that query, and any result that it has yet to give. */
void fips_queries_delete(struct fips_queries *queries, GLuint name);

/* After fips_timer_abandon. No span may be open. */
void fips_queries_delete_all(struct fips_queries *queries);

/* After fips_timer_abandon. Makes no GL call. */
void fips_queries_free(struct fips_queries *queries);

/* The program has read the disjoint flag as `flag`. Returns what it would have read without us. */
bool fips_disjoint_read(struct fips_queries *queries, bool flag);

/* Whether there has been a disjoint event since we last asked, whoever read the flag. */
bool fips_disjoint_happened(struct fips_queries *queries);

/* On a clock that wraps at `bits`. */
static inline uint64_t fips_timestamps_apart(uint64_t begin, uint64_t end, int bits)
{
    /* crocus claims 64 bits but wraps at 36. */
    if (end < begin && bits > 36 && begin >> 36 == 0)
        bits = 36;
    return bits >= 64 ? end - begin : (end - begin) & ((UINT64_C(1) << bits) - 1);
}
