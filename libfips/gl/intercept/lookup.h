/* Answers the program's dlsym and *GetProcAddress as they would be answered without us, except
 * that a wrapped function comes back as its wrapper. */
#pragma once

#include "gl/loader/bindings.h"

/* For the stub in wrappers/dlsym.S: the function that should answer. */
fips_dlsym_function fips_dlsym_route(void *handle, const char *name, const void *caller);

/* What to give `caller`, who asked for `name` and was to get `real`. */
fips_function fips_lookup_wrap(const char *name, fips_function real, const void *caller);
