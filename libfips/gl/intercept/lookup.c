#include "gl/intercept/lookup.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "gl/intercept/thread.h"
#include "gl/loader/dlsym.h"
#include "runtime/messages.h"

/* A driver, a GL-on-GL layer or an interposer after us is looking for the layer below itself. We
 * measure the calls going into it, so it gets the real functions. */
static bool is_lower_layer(const void *caller)
{
    /* Loaders ask for hundreds of names from one place. */
    struct fips_last_lookup *last = &fips_thread.last_lookup;
    if (last->caller != caller || last->generation != fips_bindings_generation()) {
        const struct link_map *object = fips_object_at(caller);
        last->caller = caller;
        last->generation = fips_bindings_generation();
        last->is_lower_layer = object != fips_own_object() && !fips_object_precedes_us(object) &&
                               (fips_symbol_in(object, "eglGetProcAddress") ||
                                fips_symbol_in(object, "glXGetProcAddressARB") ||
                                fips_symbol_in(object, "EGL_GetProcAddress"));
    }
    return last->is_lower_layer;
}

/* apitrace answers dlopen("libGL.so.1") with itself. Linked calls reach it before us, so we must be
 * below it for these too: a function that it looked up from inside a wrapper would bypass us. */
static bool is_upper_layer(const char *name, fips_function function)
{
    return fips_provider_before_us(name) &&
           fips_object_precedes_us(fips_object_at((void *)function));
}

/* Every name in the registry is wrapped, so this one is newer than fips. */
static bool is_named_like_drawing(const char *name)
{
    static const char starts[][sizeof "glMultiDraw"] = {"glDraw", "glMultiDraw", "glDispatch"};
    for (size_t i = 0; i < FIPS_COUNT(starts); i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0)
            return !strstr(name, "DrawBuffer");
    return false;
}

fips_function fips_lookup_wrap(const char *name, fips_function real, const void *caller)
{
    int entry = real && name ? fips_entry_find(name) : -1;
    if (entry < 0 && real && name && is_named_like_drawing(name) && !is_lower_layer(caller))
        FIPS_WARN_ONCE("the program asked for %s, which fips does not know; if it draws with that, "
                       "the work is unattributed or goes to the row before",
                       name);
    return entry < 0 || is_lower_layer(caller) ? real : fips_binding_wrap(entry, real);
}

/* RTLD_NEXT on behalf of an object ahead of libfips. */
static void *find_next(const struct link_map *object, const char *name, int entry)
{
    void *after_us = fips_loader.libc_dlsym(RTLD_NEXT, name);
    for (object = object->l_next; object != fips_own_object(); object = object->l_next) {
        fips_function between = fips_symbol_in(object, name);
        if (between) {
            dlerror();
            return (void *)between;
        }
    }
    return after_us ? (void *)fips_binding_wrap(entry, (fips_function)after_us) : NULL;
}

static void *find_wrapped(void *handle, const char *name, const void *caller)
{
    int entry = fips_entry_find(name);
    if (handle == RTLD_NEXT)
        return find_next(fips_object_at(caller), name, entry);
    fips_function found = (fips_function)fips_loader.next_dlsym(handle, name);
    if (found == fips_lane_address(entry, 0))
        found = fips_lookup_without_us(name, handle == RTLD_DEFAULT ? caller : NULL);
    /* A variable may be named like a GL function. */
    if (found && !fips_thread.inside && fips_address_is_code((void *)found) &&
        !is_upper_layer(name, found))
        found = fips_lookup_wrap(name, found, caller);
    return (void *)found;
}

/* The stub jumps here, so the return address is the program's. */
static void *dlsym_for_wrapped_name(void *handle, const char *name)
{
    int saved_errno = errno;
    void *found = find_wrapped(handle, name, __builtin_return_address(0));
    errno = saved_errno;
    return found;
}

FIPS_UNINSTRUMENTED fips_dlsym_function fips_dlsym_route(void *handle, const char *name,
                                                         const void *caller)
{
    fips_dlsym_find();
    const char *stem = name && name[0] == 'e' ? name + 1 : name;
    bool named_like_gl =
        stem && stem[0] == 'g' && stem[1] == 'l' && stem[2] >= 'A' && stem[2] <= 'Z';
    if (!named_like_gl || fips_entry_find(name) < 0)
        return fips_loader.next_dlsym;
    /* What comes next for an object after us cannot be us. */
    if (handle == RTLD_NEXT && !fips_object_precedes_us(fips_object_at(caller)))
        return fips_loader.next_dlsym;
    return dlsym_for_wrapped_name;
}
