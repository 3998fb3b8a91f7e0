#include <dlfcn.h>

#include "gl/loader/bindings.h"

/* Unlike dlopen, dlclose does not care who calls it, so it is safe to wrap. */
__attribute__((visibility("default"))) int dlclose(void *handle)
{
    return fips_bindings_unload(handle);
}
