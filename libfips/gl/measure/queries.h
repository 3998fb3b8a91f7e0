/* The timer queries of one context: pooled, read frames later, and never waited for. */
#pragma once

#include "base/map.h"
#include "gl_api.h"
#include "model/vocabulary.h"
#include "recorder/recorder.h"

enum {
    FIPS_MAX_QUERIES = 65536
};

struct fips_context;
struct fips_timer;

struct fips_span {
    uint32_t row, site_row;
    GLuint query;  /* 0 if there was no room to measure it */
    uint32_t slot; /* in the timeline, once it has ended */
    uint64_t calls, cpu_ns;
    uint64_t returned_ns; /* from its last clocked call */
    uint64_t earliest_ns; /* it cannot have begun before this */
};

/* One query in flight. A timestamp ends the span it names, if any, and may begin the next. */
struct fips_mark {
    uint64_t value_ns, earliest_ns;
    uint64_t record; /* the frame record that awaits it */
    uint32_t row, site_row, calls, slot;
    GLuint query; /* 0 once given up to the program */
    bool is_timestamp;
    bool has_sample; /* a counter awaits its time */
};

struct fips_query_pool {
    GLuint *names;
    size_t count, capacity;
};

struct fips_queries {
    /* A ring, indexed by ever-growing positions: first <= claimed <= end. */
    struct fips_mark *marks;
    size_t capacity, first, claimed, end;
    uint64_t unclaimed_spans;

    struct fips_query_pool idle[2]; /* by is_timestamp: a query keeps its first target */
    struct fips_map names;

    uint64_t last_timestamp_ns; /* UINT64_MAX if lost */
    size_t spoiled_end;         /* marks before this were in flight at a disjoint event */
    unsigned disjoints_seen, disjoints_given;
    unsigned zero_results; /* counted until the first real one */
    bool timer_ticks;
    uint32_t polled_epoch;
};

enum fips_urgency {
    FIPS_WHEN_DUE, /* once a frame, and only when the results are probably there */
    FIPS_ONCE_A_FRAME,
    FIPS_AT_ONCE,
};

static inline struct fips_mark *fips_mark_at(const struct fips_queries *queries, size_t position)
{
    return &queries->marks[position & (queries->capacity - 1)];
}

/* Ends one span and begins the next; either may have no row. */
void fips_queries_switch(struct fips_context *context, const struct fips_span *ending,
                         struct fips_span *next);

/* The same for the usual case, in place: one elapsed span follows another, and there is room. False
 * if it is another case. */
bool fips_queries_chain(struct fips_context *context, uint32_t row, uint32_t site_row);

/* Notes which frame record awaits the marks made since the last claim. */
void fips_queries_claim(struct fips_queries *queries, struct fips_receipt receipt);

/* Passes the finished results of claimed marks to the recorder. In collect.c. */
void fips_queries_collect(struct fips_context *context, enum fips_urgency urgency);

/* Tells the recorder that the claimed marks will have no result. In collect.c. */
void fips_queries_abandon(struct fips_timer *timer, bool count_as_dropped);

/* Returns a mark's query to its pool. */
static inline void fips_queries_recycle(struct fips_queries *queries, const struct fips_mark *mark)
{
    struct fips_query_pool *pool = &queries->idle[mark->is_timestamp];
    if (mark->query)
        pool->names[pool->count++] = mark->query;
}

/* If the name is one of ours, deletes that query so that the program can have it. */
void fips_queries_give_way(struct fips_context *context, GLuint name);

/* No span may be open. */
void fips_queries_delete_all(struct fips_context *context);

/* After fips_queries_abandon. Makes no GL call. */
void fips_queries_free(struct fips_queries *queries);
