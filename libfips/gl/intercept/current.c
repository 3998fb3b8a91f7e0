#include "gl/intercept/current.h"

#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/util.h"
#include "gl/loader/bindings.h"
#include "gl/measure/trace/copies.h"
#include "gl/state/lifetime.h"
#include "runtime/messages.h"

static void release(struct fips_registration *registration)
{
    if (!registration || --registration->references)
        return;
    fips_context_destroy(registration->context);
    fips_share_group_release(registration->group, fips_process.recorder);
    free(registration);
}

static void release_all(struct fips_registration *removed)
{
    for (struct fips_registration *next; removed; removed = next) {
        next = removed->next;
        release(removed);
    }
}

void fips_context_creating(void)
{
    fips_driver_births_begin(&fips_process.driver_births);
}

void fips_context_created(void *display, void *handle, void *share_handle)
{
    fips_driver_births_end(&fips_process.driver_births);
    if (handle)
        release_all(fips_registry_add(&fips_process.registry, display, handle, share_handle));
}

void fips_contexts_destroying(void *display, void *handle)
{
    release_all(fips_registry_remove(&fips_process.registry, display, handle));
}

static void unbind(void)
{
    struct fips_registration *registration = fips_thread.registration;
    fips_thread.registration = NULL;
    fips_thread.context = NULL;
    fips_thread.audits = false;
    fips_thread.audited = NULL;
    fips_fast_path_close();
    release(registration);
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
    if (fips_thread.regions)
        fips_map_clear(&fips_thread.regions->known, NULL);
    free(fips_thread.regions);
    fips_thread.regions = NULL;
    if (fips_thread.breadcrumb) {
        fips_breadcrumb_turn(fips_thread.breadcrumb, false);
        fips_thread.breadcrumb->owner = 0;
        fips_thread.breadcrumb = NULL;
    }
}

static void create_exit_key(void)
{
    fips_process.has_exit_key = pthread_key_create(&fips_process.exit_key, thread_exiting) == 0;
}

static void watch_for_exit(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_key);
    if (fips_process.has_exit_key)
        pthread_setspecific(fips_process.exit_key, &fips_thread);
}

struct fips_groups *fips_current_regions(void)
{
    if (!fips_thread.regions && (fips_thread.regions = calloc(1, sizeof *fips_thread.regions)))
        watch_for_exit();
    return fips_thread.regions;
}

static bool is_still_current(const struct fips_context *context)
{
    unsigned generation = fips_bindings_generation();
    fips_function function = (fips_function)context->state.driver.get_current_context;
    if (fips_thread.checked_generation != generation &&
        fips_driver_symbol(function, context->state.driver.system->get_current_context) != function)
        return false;
    fips_thread.checked_generation = generation;
    return context->state.driver.get_current_context() == fips_thread.registration->handle;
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
    struct fips_registration *registration =
        fips_registry_find(&fips_process.registry, display, handle);
    if (registration && !registration->context && !registration->unusable) {
        registration->context = fips_context_create(&fips_process, registration, system, neighbour);
        registration->unusable = !registration->context;
        warn_of_overlay(system);
    }
    if (!registration || !registration->context) {
        release(registration);
        return;
    }
    struct fips_context *context = fips_thread.context = registration->context;
    fips_thread.registration = registration;
    fips_thread.audits = (fips_current_epoch() & FIPS_EPOCH_AUDITED) != 0;
    context->owner = &fips_thread;
    context->adopted = context->in_doubt = adopted;
    context->state.shaders.unknown |= adopted;
    context->timer.drained = context->timer.drainer.is_current = false;
    context->timer.clock = &fips_thread.clock;
    fips_thread_clock_start(&fips_thread.clock,
                            fips_recorder_setup(context->state.recorder)->cpu_clock_cost_ns);
    context->state.key_changes = 0; /* unbind has closed the fast path */
    fips_timeline_bind(context->timer.timeline);
    if (!fips_thread.breadcrumb && fips_process.breadcrumbs)
        fips_thread.breadcrumb = fips_breadcrumb_take(fips_process.breadcrumbs, fips_process.slot,
                                                      (uint32_t)syscall(SYS_gettid));
    watch_for_exit();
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
    bool may_flush = context->state.driver.flushes_on_release;
    if (usable && context->has_experiment)
        fips_experiments_give_way(context->experiments);
    if (usable && (may_flush || !context->timer.timing->drains))
        fips_context_flushing(context, true);
    if (usable && may_flush && context->filmstrip && fips_state_may_time(&context->state))
        fips_filmstrip_leaving(context->filmstrip);
    fips_context_hand_over(context);
    if (!usable)
        unbind();
    else if (may_flush && next_handle != fips_thread.registration->handle)
        fips_context_collect(context, next_handle ? FIPS_ONCE_A_FRAME : FIPS_AT_ONCE);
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
    } else if (context && fips_thread.registration->handle == handle)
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
    if (fips_process.forked_with_context || (calls > 64 && calls % 256))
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
    fips_process.forked_with_context |= fips_thread.context != NULL;
    fips_thread.regions = NULL;
    fips_thread.registration = NULL; /* dropped unread, like the others */
    unbind();
    fips_registry_forget(&fips_process.registry);
}

void fips_image_exported(void *handle, unsigned target, void *buffer)
{
    bool is_current = fips_thread.context && fips_thread.registration->handle == handle;
    fips_trace_export(fips_process.recorder, is_current ? &fips_thread.context->tracer : NULL,
                      target, (GLuint)(uintptr_t)buffer);
}
