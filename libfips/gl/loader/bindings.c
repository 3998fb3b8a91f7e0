#include "gl/loader/bindings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "gl/loader/dlsym.h"
#include "runtime/messages.h"

static int compare_names(const void *name, const void *entry)
{
    return strcmp(name, entry);
}

int fips_entry_find(const char *name)
{
    const char(*found)[FIPS_ENTRY_NAME_BYTES] =
        bsearch(name, fips_entry_names, FIPS_ENTRY_COUNT, FIPS_ENTRY_NAME_BYTES, compare_names);
    return found ? (int)(found - fips_entry_names) : -1;
}

fips_function fips_binding_resolve(int entry, const void *caller)
{
    int saved_errno = errno;
    const char *name = fips_entry_names[entry];
    bool certain;
    fips_function real = fips_symbol_after_us(name, &certain);
    if (!certain) {
        fips_function chosen = fips_lookup_without_us(name, caller);
        real = chosen ? chosen : real;
    }
    if (real) {
        fips_loader.any_bound = true;
        fips_bindings[0][entry] = real;
    } else {
        FIPS_WARN_ONCE("the program called %s, which no loaded library provides", name);
    }
    errno = saved_errno;
    return real;
}

fips_function fips_binding_wrap(int entry, fips_function real)
{
    /* Sharing lane 0 where that is right keeps dlsym(library, "glClear") equal to &glClear. */
    bool certain;
    if (!fips_binding(entry, 0) &&
        fips_symbol_after_us(fips_entry_names[entry], &certain) == real && certain)
        fips_bindings[0][entry] = real;
    fips_loader.any_bound = true;

    for (int lane = 0; lane < FIPS_LANES; lane++)
        if (fips_binding(entry, lane) == real || fips_lane_address(entry, lane) == real)
            return fips_lane_address(entry, lane);
    for (int lane = 1; lane < FIPS_LANES; lane++) {
        fips_function bound = NULL;
        if (atomic_compare_exchange_strong(&fips_bindings[lane][entry], &bound, real) ||
            bound == real)
            return fips_lane_address(entry, lane);
    }
    FIPS_WARN_ONCE("too many libraries provide %s; some calls are not measured",
                   fips_entry_names[entry]);
    return real;
}

void fips_binding_review(int entry, fips_function real, bool reentered)
{
    if (fips_is_layered[entry])
        return;
    if (reentered)
        fips_is_layered[entry] = true;
    for (int lane = 0; lane < FIPS_SHORTCUT_LANES; lane++) {
        if (!reentered && fips_binding(entry, lane) == real)
            fips_plain_bindings[entry][lane] = real;
        if (fips_is_layered[entry])
            fips_plain_bindings[entry][lane] = NULL;
    }
}

static void forget(int entry, int lane)
{
    fips_bindings[lane][entry] = NULL;
    if (lane < FIPS_SHORTCUT_LANES)
        fips_plain_bindings[entry][lane] = NULL;
}

static void forget_if_gone(struct fips_code code)
{
    if (fips_address_is_code((void *)code.start))
        return;
    for (int lane = 0; lane < FIPS_LANES; lane++)
        for (int entry = 0; entry < FIPS_ENTRY_COUNT; entry++)
            if ((uintptr_t)fips_binding(entry, lane) - code.start < code.size)
                forget(entry, lane);
}

int fips_bindings_unload(void *handle)
{
    int (*next_dlclose)(void *) = (int (*)(void *))fips_symbol_after_us("dlclose", NULL);
    /* Stubs that a driver generates belong to no object, and so stay bound. */
    size_t count = 0;
    struct fips_code *before = fips_loader.any_bound ? fips_code_list(&count) : NULL;
    int result = next_dlclose(handle);
    fips_loader.unloads++;
    for (size_t i = 0; i < count; i++)
        forget_if_gone(before[i]);
    free(before);
    return result;
}
