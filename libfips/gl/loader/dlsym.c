#include "gl/loader/dlsym.h"

#include <dlfcn.h>
#include <stddef.h>

#if defined(__x86_64__)
#define FIRST_GLIBC "GLIBC_2.2.5"
#elif defined(__i386__)
#define FIRST_GLIBC "GLIBC_2.0"
#else
#define FIRST_GLIBC "GLIBC_2.17"
#endif

FIPS_UNINSTRUMENTED void fips_dlsym_find(void)
{
    if (fips_loader.next_dlsym)
        return;
    void *found = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    fips_loader.libc_dlsym =
        (fips_dlsym_function)(found ? found : dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC));
    /* An overlay loaded after us may hook dlsym too. */
    fips_loader.next_dlsym = (fips_dlsym_function)fips_loader.libc_dlsym(RTLD_NEXT, "dlsym");
}

fips_function fips_lookup_without_us(const char *name, const void *caller)
{
    fips_dlsym_find();
    void *found = fips_loader.libc_dlsym(RTLD_NEXT, name);
    const struct link_map *object = found ? NULL : fips_object_at(caller);
    /* A plugin opened with RTLD_LOCAL also sees its own dependencies. */
    if (object && object != fips_own_object() && !fips_object_precedes_us(object)) {
        void *handle = dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD);
        found = handle ? fips_loader.libc_dlsym(handle, name) : NULL;
        if (handle)
            ((int (*)(void *))fips_symbol_after_us("dlclose", NULL))(handle);
        if (!found)
            fips_loader.libc_dlsym(RTLD_NEXT, name); /* fails again, for dlerror's sake */
    }
    return (fips_function)found;
}
