/* Built twice, so that RTLD_NEXT has two definitions of one name to tell apart. */
#include <dlfcn.h>

const char *library_name(void)
{
    return LIBRARY_NAME;
}

const char *NAME_AFTER(void)
{
    __typeof__(library_name) *next = dlsym(RTLD_NEXT, "library_name");
    return next ? next() : "none";
}
