/* Contexts and share groups, on one display. */
#include "driver.h"

#include <stdlib.h>

static struct {
    pthread_mutex_t lock;
    struct names contexts; /* A handle is a name, so handles get reused. */
} the_display = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local struct context *current;
static _Thread_local EGLenum bound_api = EGL_OPENGL_ES_API;

struct context *current_context(void)
{
    return current;
}

static struct share_group *group_create(void)
{
    struct share_group *group = allocate(sizeof *group);
    group->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    return group;
}

static void group_leave(struct share_group *group)
{
    if (--group->contexts > 0)
        return;
    names_free(&group->programs, free);
    names_free(&group->buffers, free);
    names_free(&group->textures, free);
    names_free(&group->fences, fence_free);
    names_free(&group->lists, list_free);
    pthread_mutex_destroy(&group->lock);
    free(group);
}

static struct context *find(EGLContext handle)
{
    struct context *context = names_get(&the_display.contexts, (uintptr_t)handle);
    return context && !context->destroyed ? context : NULL;
}

/* A destroyed context lives on while it is current. */
static void free_if_unused(struct context *context)
{
    if (context->bound || !context->destroyed)
        return;
    names_set(&the_display.contexts, (uintptr_t)context->handle, NULL);
    queries_free(context);
    names_free(&context->monitors, free);
    names_free(&context->framebuffers, free);
    program_unbind(context);
    list_free(context->open_list);
    group_leave(context->group);
    free(context);
}

static EGLint attribute(const EGLint *attributes, EGLint key, EGLint fallback)
{
    for (; attributes && attributes[0] != EGL_NONE; attributes += 2)
        if (attributes[0] == key)
            return attributes[1];
    return fallback;
}

EGLDisplay eglGetDisplay(void *native)
{
    return &the_display;
}

EGLBoolean eglInitialize(EGLDisplay display, EGLint *major, EGLint *minor)
{
    if (major)
        *major = 1;
    if (minor)
        *minor = 5;
    return display == &the_display;
}

EGLBoolean eglBindAPI(EGLenum api)
{
    bound_api = api;
    return true;
}

/* The context has exactly the version asked for, so that tests can choose old ones. */
EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext share,
                            const EGLint *attributes)
{
    struct context *context = allocate(sizeof *context);
    bool core =
        attribute(attributes, EGL_CONTEXT_OPENGL_PROFILE_MASK, 0) == GL_CONTEXT_CORE_PROFILE_BIT;
    context->api = bound_api == EGL_OPENGL_ES_API ? GLES : core ? CORE : COMPAT;
    context->version = 10 * attribute(attributes, EGL_CONTEXT_MAJOR_VERSION, 2) +
                       attribute(attributes, EGL_CONTEXT_MINOR_VERSION, 0);
    context->program_account = ledger_op("shader");

    pthread_mutex_lock(&the_display.lock);
    struct context *sibling = find(share);
    context->group = sibling ? sibling->group : group_create();
    context->group->contexts++;
    EGLContext handle = (EGLContext)(uintptr_t)names_add(&the_display.contexts, context);
    context->handle = handle;
    pthread_mutex_unlock(&the_display.lock);
    return handle;
}

EGLBoolean eglDestroyContext(EGLDisplay display, EGLContext handle)
{
    pthread_mutex_lock(&the_display.lock);
    struct context *context = find(handle);
    bool found = context != NULL;
    if (found) {
        context->destroyed = true;
        free_if_unused(context);
    }
    pthread_mutex_unlock(&the_display.lock);
    return found;
}

static void switch_to(struct context *context)
{
    if (current) {
        timeline_flush(current);
        current->bound = false;
        free_if_unused(current);
    }
    current = context;
    if (current)
        current->bound = true;
}

EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext handle)
{
    pthread_mutex_lock(&the_display.lock);
    struct context *context = find(handle);
    bool allowed = !handle || (context && (context == current || !context->bound));
    if (allowed && context != current)
        switch_to(context);
    if (allowed && context)
        context->surface = draw ? surface_find(draw) : NULL;
    pthread_mutex_unlock(&the_display.lock);
    return allowed;
}

EGLContext eglGetCurrentContext(void)
{
    return current ? current->handle : NULL;
}

EGLDisplay eglGetCurrentDisplay(void)
{
    return current ? &the_display : NULL;
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
    struct context *context = enter(__func__, ANY_API);
    if (context)
        timeline_swap(context, surface_find(surface));
    return context != NULL;
}
