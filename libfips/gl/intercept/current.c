#include "gl/intercept/current.h"

#include <string.h>

#include "base/util.h"
#include "gl/loader/bindings.h"
#include "gl/measure/filmstrip/filmstrip.h"
#include "runtime/messages.h"

_Thread_local struct fips_thread fips_thread;

static pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static bool has_exit_key;

/* The child of a fork sees its parent's context as current, and must leave it alone. */
static atomic_bool forked_with_context;

/* To notice that the library behind the current context has been unloaded. */
static _Thread_local unsigned checked_generation;

static void unbind(void)
{
    struct fips_context *context = fips_thread.context;
    fips_thread.context = NULL;
    fips_fast_path_close();
    if (context)
        fips_registry_release(context->registration);
}

/* A context that left this thread unseen may be in use on another by now. */
static bool owns(const struct fips_context *context)
{
    return context && context->owner == &fips_thread;
}

void fips_current_hand_over(void)
{
    if (owns(fips_thread.context) && !fips_thread.inside)
        fips_context_hand_over(fips_thread.context);
}

static void thread_exiting(void *unused)
{
    fips_current_hand_over();
    unbind();
}

static void create_exit_key(void)
{
    has_exit_key = pthread_key_create(&exit_key, thread_exiting) == 0;
}

static bool is_still_current(const struct fips_context *context)
{
    unsigned generation = fips_bindings_generation();
    fips_function function = (fips_function)context->driver.get_current_context;
    if (checked_generation != generation &&
        fips_driver_symbol(function, context->driver.system->get_current_context) != function)
        return false;
    checked_generation = generation;
    return context->driver.get_current_context() == context->registration->handle;
}

/* Most interposers chain onward. MangoHud reads libc's symbol table to get past our dlsym. */
static void warn_of_overlay(const struct fips_window_system *system)
{
    const struct link_map *overlay = fips_provider_before_us(system->get_proc_address);
    if (overlay && strstr(overlay->l_name, "libMangoHud"))
        FIPS_WARN_ONCE("MangoHud hides swaps from fips; put libfips.so first in LD_PRELOAD");
}

static void bind(const struct fips_window_system *system, fips_function neighbour, void *display,
                 void *handle, bool adopted)
{
    unbind();
    struct fips_registration *registration = fips_registry_find(display, handle);
    if (registration && !registration->context && !registration->unusable) {
        registration->context = fips_context_create(registration, system, neighbour);
        registration->unusable = !registration->context;
        warn_of_overlay(system);
    }
    if (!registration || !registration->context) {
        fips_registry_release(registration);
        return;
    }
    struct fips_context *context = fips_thread.context = registration->context;
    context->owner = &fips_thread;
    context->adopted = context->in_doubt = adopted;
    context->shaders.unknown |= adopted;
    context->timer.drained = false;
    fips_timeline_bind(context->timer.timeline);
    pthread_once(&exit_key_once, create_exit_key);
    if (has_exit_key)
        pthread_setspecific(exit_key, context);
}

void fips_context_leaving(void *next_handle)
{
    struct fips_context *context = fips_thread.context;
    if (!context)
        return;
    if (!owns(context)) {
        unbind();
        return;
    }
    bool usable = is_still_current(context);
    /* Ending a serial span flushes, and so may polling. If that is unwanted, both wait until the
     * context is current again. */
    bool may_flush = context->driver.flushes_on_release;
    if (usable && (may_flush || context->timer.method != FIPS_METHOD_SERIAL))
        fips_context_pause(context);
    if (usable && may_flush && context->filmstrip && fips_context_may_time(context))
        fips_filmstrip_leaving(context);
    fips_context_hand_over(context);
    if (!usable)
        unbind();
    else if (may_flush && next_handle != context->registration->handle)
        fips_queries_collect(context, next_handle ? FIPS_ONCE_A_FRAME : FIPS_AT_ONCE);
}

void fips_context_made_current(const struct fips_window_system *system, fips_function real,
                               void *display, void *handle, bool succeeded)
{
    struct fips_context *context = fips_thread.context;
    /* A failure may or may not have released the context. Asking now would reset eglGetError, so
     * it is asked at the next GL call. */
    if (!succeeded) {
        if (context)
            context->in_doubt = true;
    } else if (context && context->registration->handle == handle)
        context->adopted = context->in_doubt = false;
    else if (handle)
        bind(system, real, display, handle, false);
    else if (context && !is_still_current(context))
        unbind();
}

struct fips_context *fips_context_adopt(void)
{
    struct fips_context *context = fips_thread.context;
    if (context && is_still_current(context)) {
        context->in_doubt = context->adopted;
        return context;
    }
    if (context) {
        if (owns(context))
            fips_context_hand_over(context);
        unbind();
        fips_thread.contextless_calls = 0;
    }
    /* Asking is slow, and a context of a kind that we do not know will never answer. */
    uint32_t calls = fips_thread.contextless_calls++;
    if (forked_with_context || (calls > 64 && calls % 256))
        return NULL;

    const struct fips_window_system *systems[] = {&fips_egl, &fips_glx};
    for (size_t i = 0; i < FIPS_COUNT(systems) && !fips_thread.context; i++) {
        fips_function get_current = fips_symbol_after_us(systems[i]->get_current_context, NULL);
        void *handle = get_current ? ((void *(*)(void))get_current)() : NULL;
        if (handle)
            bind(systems[i], get_current, NULL, handle, true);
    }
    return fips_thread.context;
}

void fips_current_forget(void)
{
    forked_with_context |= fips_thread.context != NULL;
    fips_thread.context = NULL;
    fips_fast_path_close();
}
