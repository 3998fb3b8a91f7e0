/* Which GL call each thread is in, kept in the launcher's memory so that it can name one that
 * hangs. Valid when zeroed, with one layout in 32- and 64-bit processes. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FIPS_BREADCRUMBS = 256,
    FIPS_BREADCRUMB_NAME_BYTES = 40
};

/* Only its thread writes it. It fills a cache line, so that threads do not slow each other. */
struct fips_breadcrumb {
    _Atomic uint32_t owner; /* 1 + the process's slot, or 0 */
    _Atomic uint32_t turn;  /* odd during a call, and new for each */
    uint64_t frame;
    uint32_t row; /* of the context's latest GPU work */
    uint32_t tid;
    char name[FIPS_BREADCRUMB_NAME_BYTES]; /* unterminated if it is that long */
};

struct fips_breadcrumbs {
    _Alignas(64) struct fips_breadcrumb all[FIPS_BREADCRUMBS];
};

/* NULL if all are taken. Storing 0 in `owner` gives it back. */
static inline struct fips_breadcrumb *fips_breadcrumb_take(struct fips_breadcrumbs *breadcrumbs,
                                                           uint32_t slot, uint32_t tid)
{
    for (struct fips_breadcrumb *breadcrumb = breadcrumbs->all;
         breadcrumb < breadcrumbs->all + FIPS_BREADCRUMBS; breadcrumb++) {
        uint32_t nobody = 0;
        if (atomic_compare_exchange_strong(&breadcrumb->owner, &nobody, slot + 1)) {
            breadcrumb->tid = tid;
            return breadcrumb;
        }
    }
    return NULL;
}

static inline void fips_breadcrumb_turn(struct fips_breadcrumb *breadcrumb, uint32_t is_in_call)
{
    uint32_t turn = atomic_load_explicit(&breadcrumb->turn, memory_order_relaxed);
    atomic_store_explicit(&breadcrumb->turn, (turn | 1) + 1 + is_in_call, memory_order_release);
}
