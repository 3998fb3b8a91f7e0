/* Which GL call each thread is in, kept in the launcher's memory so that it can name one that
 * hangs. Valid when zeroed, with one layout in 32- and 64-bit processes. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FIPS_CALL_MARKS = 256,
    FIPS_MARKED_NAME_BYTES = 40
};

/* Only its thread writes it. It fills a cache line, so that threads do not slow each other. */
struct fips_call_mark {
    _Atomic uint32_t owner; /* 1 + the process's slot, or 0 */
    _Atomic uint32_t turn;  /* odd during a call, and new for each */
    uint64_t frame;
    uint32_t row; /* of the context's latest GPU work */
    uint32_t unused;
    char name[FIPS_MARKED_NAME_BYTES]; /* unterminated if it is that long */
};

struct fips_call_marks {
    _Alignas(64) struct fips_call_mark all[FIPS_CALL_MARKS];
};

/* NULL if all are taken. Storing 0 in `owner` gives it back. */
static inline struct fips_call_mark *fips_call_mark_take(struct fips_call_marks *marks,
                                                         uint32_t slot)
{
    for (struct fips_call_mark *mark = marks->all; mark < marks->all + FIPS_CALL_MARKS; mark++) {
        uint32_t nobody = 0;
        if (atomic_compare_exchange_strong(&mark->owner, &nobody, slot + 1))
            return mark;
    }
    return NULL;
}

static inline void fips_call_mark_turn(struct fips_call_mark *mark, uint32_t is_in_call)
{
    uint32_t turn = atomic_load_explicit(&mark->turn, memory_order_relaxed);
    atomic_store_explicit(&mark->turn, (turn | 1) + 1 + is_in_call, memory_order_release);
}
