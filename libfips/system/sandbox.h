/*
 * A program may enter a seccomp sandbox after it has made its context, and then be killed for
 * opening a file or for reading another thread's clock. So fips asks before it does either, through
 * a descriptor that it opened at the start. Only the main thread's filters show there.
 */
#pragma once

#include "runtime/channel.h"

/* Zeroed, it allows everything. */
struct fips_sandbox {
    struct fips_channel status;
    uint64_t first_filters;
    atomic_bool has_closed;
};

void fips_sandbox_watch(struct fips_sandbox *sandbox);

/* False once the process has gained a filter, or that cannot be told. Takes some 15 us. Accepts
 * NULL. */
bool fips_sandbox_is_open(struct fips_sandbox *sandbox);
