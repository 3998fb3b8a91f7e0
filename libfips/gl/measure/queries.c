#include "gl/measure/queries.h"

#include <stdlib.h>

#include "gl/intercept/context.h"
#include "gl/measure/hw_counters/yield.h"
#include "gl/measure/program_queries.h"

enum {
    NAMES_AT_ONCE = 16,
    FIRST_CAPACITY = 64,
    DROPS_BETWEEN_POLLS = 4096
};

__attribute__((cold)) static bool grow_ring(struct fips_queries *queries)
{
    size_t capacity = queries->capacity ? queries->capacity * 2 : FIRST_CAPACITY;
    struct fips_mark *marks =
        capacity <= FIPS_MAX_QUERIES ? malloc(capacity * sizeof *marks) : NULL;
    if (!marks)
        return false;
    for (size_t at = queries->first; at != queries->end; at++)
        marks[at & (capacity - 1)] = *fips_mark_at(queries, at);
    free(queries->marks);
    queries->marks = marks;
    queries->capacity = capacity;
    return true;
}

/* A pool has room for every name that the context holds, so recycling cannot fail. */
__attribute__((cold)) static bool refill(struct fips_context *context, struct fips_query_pool *pool)
{
    struct fips_queries *queries = &context->timer.queries;
    size_t needed = queries->names.count + NAMES_AT_ONCE;
    if (needed > pool->capacity) {
        GLuint *names = realloc(pool->names, 2 * needed * sizeof *names);
        if (!names)
            return false;
        pool->names = names;
        pool->capacity = 2 * needed;
    }
    GLuint fresh[NAMES_AT_ONCE] = {0};
    context->driver.GenQueries(NAMES_AT_ONCE, fresh);
    for (int i = 0; i < NAMES_AT_ONCE; i++)
        if (fresh[i] && fips_map_put(&queries->names, fresh[i], 1))
            pool->names[pool->count++] = fresh[i];
    return pool->count;
}

/* 0 unless there is room for `marks` more marks. */
static inline GLuint take(struct fips_context *context, bool is_timestamp, size_t marks)
{
    struct fips_queries *queries = &context->timer.queries;
    struct fips_query_pool *pool = &queries->idle[is_timestamp];
    if (queries->end - queries->first + marks > queries->capacity && !grow_ring(queries))
        return 0;
    return pool->count || refill(context, pool) ? pool->names[--pool->count] : 0;
}

static inline void push(struct fips_queries *queries, GLuint query, bool is_timestamp,
                        const struct fips_span *span)
{
    uint32_t row = span->query ? span->row : 0;
    *fips_mark_at(queries, queries->end++) = (struct fips_mark){.earliest_ns = span->earliest_ns,
                                                                .row = row,
                                                                .site_row = span->site_row,
                                                                .calls = (uint32_t)span->calls,
                                                                .slot = span->slot,
                                                                .query = query,
                                                                .is_timestamp = is_timestamp};
    queries->unclaimed_spans += row != 0;
}

static void switch_elapsed(struct fips_context *context, const struct fips_span *ending,
                           struct fips_span *next)
{
    if (ending->query) {
        context->driver.EndQuery(GL_TIME_ELAPSED);
        push(&context->timer.queries, ending->query, false, ending);
    }
    if (next->row && (next->query = take(context, false, 1)))
        context->driver.BeginQuery(GL_TIME_ELAPSED, next->query);
}

static void switch_timestamp(struct fips_context *context, const struct fips_span *ending,
                             struct fips_span *next)
{
    struct fips_queries *queries = &context->timer.queries;
    /* A span may only begin if there is also room for its end. */
    bool begins = next->row && queries->end - queries->first + 2 <= FIPS_MAX_QUERIES;
    GLuint query = begins || ending->query ? take(context, true, 1) : 0;
    if (!query)
        return;
    context->driver.QueryCounter(query, GL_TIMESTAMP);
    push(queries, query, true, ending);
    next->query = begins ? query : 0;
}

void fips_queries_switch(struct fips_context *context, const struct fips_span *ending,
                         struct fips_span *next)
{
    if (ending->row && !ending->query && ++context->part.dropped_spans % DROPS_BETWEEN_POLLS == 0) {
        fips_context_hand_over(context);
        fips_queries_collect(context, FIPS_AT_ONCE);
    }
    /* An event with nothing in flight spoiled nothing, and must not be held against this span. */
    if (!ending->row && context->timer.queries.first == context->timer.queries.end)
        fips_disjoint_happened(context);
    if (context->timer.method == FIPS_METHOD_ELAPSED)
        switch_elapsed(context, ending, next);
    else if (context->timer.method == FIPS_METHOD_TIMESTAMP)
        switch_timestamp(context, ending, next);
}

bool fips_queries_chain(struct fips_context *context, uint32_t row, uint32_t site_row)
{
    struct fips_timer *timer = &context->timer;
    struct fips_queries *queries = &timer->queries;
    struct fips_query_pool *pool = &queries->idle[false];
    if (timer->method != FIPS_METHOD_ELAPSED || timer->timeline || timer->hw_counters ||
        !timer->span.query || !pool->count || queries->end - queries->first + 2 > queries->capacity)
        return false;
    push(queries, timer->span.query, false, &timer->span);
    timer->span = (struct fips_span){.row = row,
                                     .site_row = site_row,
                                     .query = pool->names[--pool->count],
                                     .earliest_ns = timer->last_clock_ns};
    context->part.spans++;
    context->driver.EndQuery(GL_TIME_ELAPSED);
    context->driver.BeginQuery(GL_TIME_ELAPSED, timer->span.query);
    return true;
}

FIPS_EACH_FRAME void fips_queries_claim(struct fips_queries *queries, struct fips_receipt receipt)
{
    for (; queries->claimed != queries->end; queries->claimed++) {
        struct fips_mark *mark = fips_mark_at(queries, queries->claimed);
        mark->record = receipt.record;
        mark->slot += receipt.first_slot;
    }
    queries->unclaimed_spans = 0;
}

static bool remove_idle(struct fips_queries *queries, GLuint name)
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

void fips_queries_give_way(struct fips_context *context, GLuint name)
{
    struct fips_queries *queries = &context->timer.queries;
    fips_context_assume_outside(context);
    fips_statistics_give_way(context, name);
    if (!fips_map_get(&queries->names, name) || !fips_context_may_ask(context))
        return;
    if (!remove_idle(queries, name)) {
        fips_context_pause(context);
        fips_context_hand_over(context);
        fips_queries_collect(context, FIPS_AT_ONCE);
        for (size_t at = queries->first; at != queries->end; at++)
            if (fips_mark_at(queries, at)->query == name)
                fips_mark_at(queries, at)->query = 0;
        remove_idle(queries, name);
    }
    if (fips_map_remove(&queries->names, name))
        context->driver.DeleteQueries(1, &name);
}

void fips_queries_delete_all(struct fips_context *context)
{
    struct fips_queries *queries = &context->timer.queries;
    fips_queries_abandon(&context->timer, true);
    for (size_t i = 0; i < queries->names.capacity; i++) {
        GLuint name = (GLuint)queries->names.entries[i].key;
        if (queries->names.entries[i].value)
            context->driver.DeleteQueries(1, &name);
    }
    fips_map_clear(&queries->names, NULL);
    queries->idle[0].count = queries->idle[1].count = 0;
}

void fips_queries_free(struct fips_queries *queries)
{
    fips_map_clear(&queries->names, NULL);
    free(queries->idle[0].names);
    free(queries->idle[1].names);
    free(queries->marks);
}
