/* The checks that all entry points share, and the counts that programs assert on. */
#include "driver.h"

#include <sched.h>
#include <stdio.h>

enum {
    MOST_MESSAGES = 10,
    CALLS_PER_YIELD = 7
};

/* Relaxed, here and elsewhere: ordering threads would hide races from ThreadSanitizer. */
static _Atomic uint64_t counts[FAKE_COUNTS];
static _Thread_local bool excused;

void count_add(enum fake_count which, int amount)
{
    atomic_fetch_add_explicit(&counts[which], amount, memory_order_relaxed);
}

uint64_t fake_count(enum fake_count which)
{
    return atomic_load_explicit(&counts[which], memory_order_relaxed);
}

void fake_excuse_next(void)
{
    excused = true;
}

void invalid_call(const char *call, const char *reason)
{
    if (excused) {
        excused = false;
        return;
    }
    count_add(FAKE_INVALID_CALLS, 1);
    if (fake_count(FAKE_INVALID_CALLS) <= MOST_MESSAGES)
        fprintf(stderr, "fake driver: %s: %s\n", call, reason);
}

bool has_version(const struct context *context, int desktop, int gles)
{
    return context->version >= (context->api == GLES ? gles : desktop);
}

bool has_timer(const struct context *context)
{
    return !fake_settings()->no_timer || has_version(context, 33, NEVER);
}

struct context *enter_anywhere(const char *call, enum api apis)
{
    static _Thread_local unsigned calls;
    if (fake_settings()->jostle && ++calls % CALLS_PER_YIELD == 0)
        sched_yield();
    struct context *context = current_context();
    if (!context) {
        invalid_call(call, "no current context");
        return NULL;
    }
    context->call = call;
    return require(context, context->api & apis, "not in this API") ? context : NULL;
}

struct context *enter(const char *call, enum api apis)
{
    struct context *context = enter_anywhere(call, apis);
    if (context && !require(context, !context->inside_begin, "inside glBegin"))
        return NULL;
    return context;
}

struct context *enter_getter(const char *call, enum api apis)
{
    count_add(FAKE_GETTERS, 1);
    return enter(call, apis);
}

GLenum glGetError(void)
{
    struct context *context = fake_settings()->vendors ? enter(__func__, ANY_API) : NULL;
    if (!context) {
        invalid_call(__func__, "would take an error away from the program");
        return 0;
    }
    GLenum error = context->error;
    context->error = 0;
    return error;
}
