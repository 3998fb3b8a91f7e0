#include "query.h"

#include <stdlib.h>

/* A look at the GPU's clock. Until its batch is flushed, it counts from the batch's start. */
struct reading {
    uint64_t ns;
    bool queued, absurd;
};

struct query {
    GLenum target; /* 0 until first used. */
    bool active;
    struct reading begin, end;
    uint64_t swaps, drains; /* The context's, when the query ended. */
    bool listed, deleted;   /* While in the context's `unflushed`, freeing is left to the flush. */
    struct query *next;
};

static struct query *create(void)
{
    count_add(FAKE_LIVE_QUERIES, 1);
    return allocate(sizeof(struct query));
}

static void destroy(void *object)
{
    struct query *query = object;
    count_add(FAKE_LIVE_QUERIES, -1);
    query->deleted = true;
    if (!query->listed)
        free(query);
}

static void take_reading(struct context *context, struct query *query, struct reading *reading)
{
    count_add(FAKE_QUERY_CALLS, 1);
    spend(FAKE_MEASURING, fake_settings()->query_cpu_ns);
    *reading = (struct reading){.ns = context->batch_ns, .queued = true};
    if (query->target != GL_SAMPLES_PASSED) {
        reading->absurd = fake_settings()->absurd_first && !context->timer_was_read;
        context->timer_was_read = true;
    }
    if (!query->listed) {
        query->listed = true;
        query->next = context->unflushed;
        context->unflushed = query;
    }
}

static void resolve(struct reading *reading, uint64_t batch_start_ns)
{
    if (reading->queued)
        reading->ns += batch_start_ns;
    reading->queued = false;
}

void queries_flush(struct context *context, uint64_t batch_start_ns)
{
    while (context->unflushed) {
        struct query *query = context->unflushed;
        context->unflushed = query->next;
        query->listed = false;
        resolve(&query->begin, batch_start_ns);
        resolve(&query->end, batch_start_ns);
        if (query->deleted)
            free(query);
    }
}

void queries_free(struct context *context)
{
    queries_flush(context, 0);
    names_free(&context->queries, destroy);
}

void fake_disjoint(void)
{
    struct context *context = current_context();
    atomic_store_explicit(&context->group->disjoint, true, memory_order_relaxed);
    for (struct query *query = context->unflushed; query; query = query->next) {
        query->begin.ns /= query->begin.queued ? 2 : 1;
        query->end.ns /= query->end.queued ? 2 : 1;
    }
}

static bool is_ready(const struct context *context, const struct query *query)
{
    unsigned latency = fake_settings()->latency_frames;
    if (context->drains > query->drains)
        return true;
    return !query->end.queued && query->end.ns + fake_settings()->latency_ns <= fake_now_ns() &&
           (latency == 0 || context->swaps > query->swaps + latency);
}

static void wait_for(struct context *context, const struct query *query)
{
    if (is_ready(context, query))
        return;
    count_add(FAKE_WAITS, 1);
    timeline_drain(context);
}

static unsigned counter_bits(GLenum target)
{
    return target == GL_TIMESTAMP ? fake_settings()->timestamp_bits : fake_settings()->elapsed_bits;
}

static uint64_t shown_ns(struct reading reading)
{
    return reading.absurd ? 0 : reading.ns;
}

static uint64_t result(const struct query *query)
{
    const struct fake_settings *settings = fake_settings();
    if (query->target == GL_SAMPLES_PASSED || settings->zero_timer || !counter_bits(query->target))
        return 0;
    uint64_t begin_ns = query->target == GL_TIME_ELAPSED ? shown_ns(query->begin) : 0;
    return (shown_ns(query->end) - begin_ns) & (UINT64_MAX >> (64 - settings->true_bits));
}

static bool can_begin(const struct context *context, GLenum target)
{
    return (target == GL_TIME_ELAPSED && has_timer(context)) ||
           (target == GL_SAMPLES_PASSED && context->api != GLES);
}

static bool can_stamp(const struct context *context, GLenum target)
{
    return target == GL_TIMESTAMP && has_timer(context);
}

static GLuint *active_query(struct context *context, GLenum target)
{
    return target == GL_TIME_ELAPSED ? &context->elapsed_query : &context->samples_query;
}

/* Readies a query for another use; NULL if that is invalid. */
static struct query *claim(struct context *context, GLenum target, GLuint name)
{
    if (name && context->api == COMPAT && !names_get(&context->queries, name))
        names_set(&context->queries, name, create());
    struct query *query = names_get(&context->queries, name);
    bool usable = query && !query->active && (!query->target || query->target == target);
    if (!require(context, usable, "the query is unknown, active, or of another target"))
        return NULL;
    if (query->target)
        wait_for(context, query);
    query->target = target;
    return query;
}

static void finish(struct context *context, struct query *query)
{
    take_reading(context, query, &query->end);
    context->batch_ns += fake_settings()->query_gpu_ns;
    query->active = false;
    query->swaps = context->swaps;
    query->drains = context->drains;
}

static void run_begin(struct context *context, const struct command *command)
{
    GLuint *active = active_query(context, command->target);
    if (!require(context, can_begin(context, command->target), "no such target") ||
        !require(context, !*active, "the target has an active query"))
        return;
    struct query *query = claim(context, command->target, command->name);
    if (!query)
        return;
    *active = command->name;
    query->active = true;
    context->batch_ns += fake_settings()->query_gpu_ns;
    take_reading(context, query, &query->begin);
    /* This reading is taken at the top of the pipe, while earlier work is still in it. */
    query->begin.ns -= context->last_work_ns * fake_settings()->overlap_percent / 100;
}

static void run_end(struct context *context, const struct command *command)
{
    GLuint *active = active_query(context, command->target);
    if (!require(context, can_begin(context, command->target), "no such target") ||
        !require(context, *active, "the target has no active query"))
        return;
    finish(context, names_get(&context->queries, *active));
    *active = 0;
}

static void run_stamp(struct context *context, const struct command *command)
{
    if (!require(context, can_stamp(context, command->target), "no such target"))
        return;
    struct query *query = claim(context, command->target, command->name);
    if (query)
        finish(context, query);
}

static void dispatch_query(struct context *context, struct command command)
{
    if (context)
        require(context, !context->open_list, "compiled into a list");
    dispatch(context, command);
}

void query_begin(struct context *context, GLenum target, GLuint name)
{
    dispatch_query(context, (struct command){.run = run_begin, .target = target, .name = name});
}

void query_end(struct context *context, GLenum target)
{
    dispatch_query(context, (struct command){.run = run_end, .target = target});
}

void query_stamp(struct context *context, GLenum target, GLuint name)
{
    dispatch_query(context, (struct command){.run = run_stamp, .target = target, .name = name});
}

void query_generate(struct context *context, GLsizei count, GLuint *names)
{
    for (GLsizei i = 0; context && i < count; i++)
        names[i] = names_add(&context->queries, create());
}

void query_delete(struct context *context, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; context && i < count; i++) {
        struct query *query = names_get(&context->queries, names[i]);
        if (!query)
            continue;
        /* As in Mesa, deleting an active query ends it. */
        if (query->active)
            run_end(context, &(struct command){.target = query->target});
        names_set(&context->queries, names[i], NULL);
        destroy(query);
    }
}

bool query_exists(struct context *context, GLuint name)
{
    const struct query *query = context ? names_get(&context->queries, name) : NULL;
    return query && query->target;
}

/* GL 4.6 has their targets, but lets them have no bits. */
static bool is_statistic(const struct context *context, GLenum target)
{
    return has_version(context, 46, NEVER) &&
           (target == GL_GEOMETRY_SHADER_INVOCATIONS ||
            (target >= GL_VERTICES_SUBMITTED && target <= GL_CLIPPING_OUTPUT_PRIMITIVES));
}

void query_describe_target(struct context *context, GLenum target, GLenum what, GLint *value)
{
    if (!context)
        return;
    if (what == GL_CURRENT_QUERY && can_begin(context, target))
        *value = *active_query(context, target);
    else if (what == GL_QUERY_COUNTER_BITS &&
             (can_begin(context, target) || can_stamp(context, target)))
        *value = counter_bits(target);
    else if (what == GL_QUERY_COUNTER_BITS && is_statistic(context, target))
        *value = 0;
    else
        invalid_call(context->call, "no such target or state");
}

/* A poll must come true in the end, so it flushes the query's batch. */
static bool poll_query(struct context *context, const struct query *query)
{
    if (query->end.queued) {
        count_add(FAKE_UNFLUSHED_POLLS, 1);
        timeline_flush(context);
    }
    return is_ready(context, query);
}

bool query_read(struct context *context, GLuint name, GLenum what, uint64_t most, uint64_t *value)
{
    if (!context || !require(context, !context->query_buffer, "a query buffer is bound"))
        return false;
    const struct query *query = names_get(&context->queries, name);
    if (!require(context, query && query->target && !query->active, "the query has no result"))
        return false;
    count_add(FAKE_POLL_BATCHES, !context->polling);
    context->polling = true;

    if (what == GL_QUERY_RESULT_AVAILABLE) {
        *value = poll_query(context, query);
        return true;
    }
    bool no_wait = what == GL_QUERY_RESULT_NO_WAIT && has_version(context, 44, NEVER);
    if (!require(context, no_wait || what == GL_QUERY_RESULT, "no such state") ||
        (no_wait && !poll_query(context, query)))
        return false;
    wait_for(context, query);
    *value = result(query) < most ? result(query) : most;
    return true;
}
