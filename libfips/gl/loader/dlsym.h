/* The dlsym that ours stands in front of. */
#pragma once

#include "gl/loader/symbols.h"

/* Sanitizer runtimes call dlsym while they start, before instrumented code can run. */
#define FIPS_UNINSTRUMENTED __attribute__((no_sanitize("address", "thread", "undefined")))

/* Sets the two dlsym members of fips_loader. */
void fips_dlsym_find(void);

/* What the loader would bind for `caller` if libfips were absent. Sets or clears dlerror. */
fips_function fips_lookup_without_us(const char *name, const void *caller);
