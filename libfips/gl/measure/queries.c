#include "gl/measure/queries.h"

#include <stdlib.h>

#include "base/clock.h"

enum {
    NAMES_AT_ONCE = 16,
    FIRST_CAPACITY = 64
};

__attribute__((cold)) static bool grow_ring(struct fips_queries *queries)
{
    size_t capacity = queries->capacity ? queries->capacity * 2 : FIRST_CAPACITY;
    struct fips_pending_query *ring =
        capacity <= FIPS_MAX_QUERIES ? malloc(capacity * sizeof *ring) : NULL;
    if (!ring)
        return false;
    for (size_t at = queries->first; at != queries->end; at++)
        ring[at & (capacity - 1)] = *fips_pending_at(queries, at);
    free(queries->ring);
    queries->ring = ring;
    queries->capacity = capacity;
    return true;
}

/* A pool has room for every name that the context holds, so recycling cannot fail. */
__attribute__((cold)) static bool refill(struct fips_queries *queries, struct fips_query_pool *pool)
{
    size_t needed = queries->names.count + NAMES_AT_ONCE;
    if (needed > FIPS_MAX_QUERIES)
        return false;
    if (needed > pool->capacity) {
        GLuint *names = realloc(pool->names, 2 * needed * sizeof *names);
        if (!names)
            return false;
        pool->names = names;
        pool->capacity = 2 * needed;
    }
    GLuint fresh[NAMES_AT_ONCE] = {0};
    queries->state->driver.GenQueries(NAMES_AT_ONCE, fresh);
    for (int i = 0; i < NAMES_AT_ONCE; i++)
        if (fresh[i] && fips_map_put(&queries->names, fresh[i], 1))
            pool->names[pool->count++] = fresh[i];
    return pool->count;
}

/* A query to begin; 0 if the ring has no room for it. */
static inline GLuint take(struct fips_queries *queries, bool is_timestamp)
{
    struct fips_query_pool *pool = &queries->idle[is_timestamp];
    if (queries->end - queries->first >= queries->capacity && !grow_ring(queries))
        return 0;
    return pool->count || refill(queries, pool) ? pool->names[--pool->count] : 0;
}

static inline void push(struct fips_queries *queries, GLuint query, bool is_timestamp,
                        const struct fips_span *span)
{
    uint32_t row = span->query ? span->row : 0;
    *fips_pending_at(queries, queries->end++) =
        (struct fips_pending_query){.earliest_ns = span->earliest_ns,
                                    .row = row,
                                    .site_row = span->site_row,
                                    .calls = (uint32_t)span->calls,
                                    .timeline_index = span->timeline_index,
                                    .bundle = span->bundle,
                                    .query = query,
                                    .is_timestamp = is_timestamp};
    queries->unclaimed_spans += row != 0;
    queries->commands += is_timestamp ? 1 : 2;
}

static void switch_elapsed(struct fips_queries *queries, const struct fips_span *ending,
                           struct fips_span *next)
{
    if (ending->query) {
        queries->state->driver.EndQuery(GL_TIME_ELAPSED);
        push(queries, ending->query, false, ending);
    }
    if (next->row && (next->query = take(queries, false)))
        queries->state->driver.BeginQuery(GL_TIME_ELAPSED, next->query);
}

static void switch_timestamp(struct fips_queries *queries, const struct fips_span *ending,
                             struct fips_span *next)
{
    /* A span may only begin if there is also room for its end. */
    bool begins = next->row && queries->end - queries->first + 2 <= FIPS_MAX_QUERIES;
    GLuint query = begins || ending->query ? take(queries, true) : 0;
    if (!query)
        return;
    queries->state->driver.QueryCounter(query, GL_TIMESTAMP);
    push(queries, query, true, ending);
    next->query = begins ? query : 0;
}

void fips_queries_switch(struct fips_queries *queries, enum fips_method method,
                         const struct fips_span *ending, struct fips_span *next)
{
    queries->state->counts.dropped_spans += ending->row && !ending->query;
    /* Clear the disjoint flag: an event before this span began does not spoil its result. */
    if (!ending->row && queries->first == queries->end)
        fips_disjoint_happened(queries);
    if (method == FIPS_METHOD_ELAPSED)
        switch_elapsed(queries, ending, next);
    else if (method == FIPS_METHOD_TIMESTAMP)
        switch_timestamp(queries, ending, next);
}

bool fips_queries_chain(struct fips_queries *queries, enum fips_method method,
                        struct fips_span *span, uint32_t row, uint32_t site_row,
                        uint64_t earliest_ns)
{
    bool is_timestamp = method == FIPS_METHOD_TIMESTAMP;
    struct fips_query_pool *pool = &queries->idle[is_timestamp];
    if (!span->query || !pool->count || queries->end - queries->first + 2 > queries->capacity)
        return false;
    GLuint query = pool->names[--pool->count];
    push(queries, is_timestamp ? query : span->query, is_timestamp, span);
    *span = (struct fips_span){
        .row = row, .site_row = site_row, .query = query, .earliest_ns = earliest_ns};
    queries->state->counts.costs.spans++;
    if (is_timestamp) {
        queries->state->driver.QueryCounter(query, GL_TIMESTAMP);
    } else {
        queries->state->driver.EndQuery(GL_TIME_ELAPSED);
        queries->state->driver.BeginQuery(GL_TIME_ELAPSED, query);
    }
    return true;
}

static bool stamp(struct fips_queries *queries, enum fips_query_role role)
{
    GLuint query = take(queries, true);
    if (!query)
        return false;
    queries->state->driver.QueryCounter(query, GL_TIMESTAMP);
    *fips_pending_at(queries, queries->end++) =
        (struct fips_pending_query){.earliest_ns = queries->interval_earliest_ns,
                                    .calls = queries->commands++,
                                    .query = query,
                                    .role = (uint8_t)role,
                                    .is_timestamp = true};
    return true;
}

FIPS_EACH_FRAME bool fips_queries_begin_interval(struct fips_queries *queries, bool probes,
                                                 uint64_t now_ns)
{
    if (queries->first == queries->end)
        fips_disjoint_happened(queries); /* as for a span */
    queries->interval_earliest_ns = now_ns;
    if (probes)
        stamp(queries, FIPS_PROBES);
    queries->commands = 0;
    return stamp(queries, FIPS_BEGINS_INTERVAL);
}

FIPS_EACH_FRAME bool fips_queries_end_interval(struct fips_queries *queries, uint64_t now_ns)
{
    bool stamped = stamp(queries, FIPS_ENDS_INTERVAL);
    if (stamped)
        fips_pending_at(queries, queries->end - 1)->issuing_us =
            (uint32_t)FIPS_MIN((now_ns - queries->interval_earliest_ns) / FIPS_US, UINT32_MAX);
    queries->unclaimed_spans += stamped;
    queries->unclaimed_intervals += stamped;
    queries->state->counts.costs.gpu_ns += queries->commands * queries->command_ns;
    queries->state->counts.costs.spans_gpu_ns +=
        fips_minus_or_zero(queries->commands, 2) * queries->command_ns;
    return stamped;
}

FIPS_EACH_FRAME void fips_queries_claim(struct fips_queries *queries, struct fips_receipt receipt)
{
    for (; queries->claimed != queries->end; queries->claimed++) {
        struct fips_pending_query *pending = fips_pending_at(queries, queries->claimed);
        pending->record = receipt.record;
        pending->timeline_index += receipt.first_index;
        if (pending->role == FIPS_ENDS_INTERVAL)
            pending->window = queries->window;
    }
    queries->unclaimed_spans = queries->unclaimed_intervals = 0;
}

bool fips_queries_remove_idle(struct fips_queries *queries, GLuint name)
{
    for (struct fips_query_pool *pool = queries->idle; pool < queries->idle + 2; pool++) {
        for (size_t i = 0; i < pool->count; i++) {
            if (pool->names[i] == name) {
                pool->names[i] = pool->names[--pool->count];
                return true;
            }
        }
    }
    return false;
}

void fips_queries_delete(struct fips_queries *queries, GLuint name)
{
    for (size_t at = queries->first; at != queries->end; at++)
        if (fips_pending_at(queries, at)->query == name)
            fips_pending_at(queries, at)->query = 0;
    fips_queries_remove_idle(queries, name);
    if (fips_map_remove(&queries->names, name))
        queries->state->driver.DeleteQueries(1, &name);
}

void fips_queries_delete_all(struct fips_queries *queries)
{
    for (size_t i = 0; i < queries->names.capacity; i++) {
        GLuint name = (GLuint)queries->names.entries[i].key;
        if (queries->names.entries[i].value)
            queries->state->driver.DeleteQueries(1, &name);
    }
    fips_map_clear(&queries->names, NULL);
    queries->idle[0].count = queries->idle[1].count = 0;
}

void fips_queries_free(struct fips_queries *queries)
{
    fips_map_clear(&queries->names, NULL);
    free(queries->idle[0].names);
    free(queries->idle[1].names);
    free(queries->ring);
}

bool fips_disjoint_read(struct fips_queries *queries, bool flag)
{
    queries->state->group->disjoints += flag;
    unsigned taken = queries->state->group->disjoints_taken_from_program;
    flag |= queries->disjoints_given != taken;
    queries->disjoints_given = taken;
    return flag;
}

bool fips_disjoint_happened(struct fips_queries *queries)
{
    if (queries->state->driver.has_disjoint &&
        fips_driver_integer(&queries->state->driver, GL_GPU_DISJOINT_EXT)) {
        queries->state->group->disjoints++;
        queries->state->group->disjoints_taken_from_program++;
    }
    unsigned seen = queries->disjoints_seen;
    queries->disjoints_seen = queries->state->group->disjoints;
    return seen != queries->disjoints_seen;
}
