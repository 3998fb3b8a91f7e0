/*
 * Memory that the launcher shares with the processes of a run. Each sums its frames straight into
 * a slot of its own, so the launcher can report on a process however that ends, at no cost per
 * frame and with nothing on disk.
 */
#pragma once

#include <stdatomic.h>

#include "profile/totals.h"

/* The variable holds a path to the memory, whose name ends with the run's id. */
#define FIPS_SESSION_VARIABLE "FIPS_SESSION"
#define FIPS_SESSION_NAME "fips-"

/* Tells one run from the next, so that a capture is replaced by a new run only. */
#define FIPS_RUN_VARIABLE "FIPS_RUN"

enum {
    FIPS_SESSION_SLOTS = 256,
    FIPS_SESSION_ALIGNMENT = 65536, /* the largest page size */
    FIPS_SESSION_SLOT_BYTES =
        (sizeof(struct fips_run) / FIPS_SESSION_ALIGNMENT + 1) * FIPS_SESSION_ALIGNMENT,
};

struct fips_session {
    uint32_t run_bytes; /* refuses a library with another layout */
    _Atomic uint32_t slots_taken;
    _Atomic uint32_t closed; /* the launcher has reported; latecomers report for themselves */
};

static inline int64_t fips_session_offset(uint32_t slot)
{
    return FIPS_SESSION_ALIGNMENT + (int64_t)slot * FIPS_SESSION_SLOT_BYTES;
}
