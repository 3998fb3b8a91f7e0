/*
 * A period is the stretch of frames behind one line of --monitor. This ring takes them from the
 * render thread to whoever writes them: the launcher if there is one, else the process itself.
 * Valid when zeroed, with one layout in 32- and 64-bit processes.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

enum {
    FIPS_PERIOD_RING = 4096
};

struct fips_period {
    uint64_t frame; /* its last */
    uint64_t start_ns, end_ns, last_start_ns;
    double fps, cpu_user_percent, cpu_system_percent;
    double timed_percent;  /* our own GPU time over wall time */
    double resident_bytes; /* NAN, unless the process will be gone before it can be sampled */
    uint32_t follows_gap;  /* it does not start where the one before ended */
    uint32_t is_void;      /* no frame ended in it */
};

struct fips_periods {
    uint64_t origin_ns;
    uint32_t pid, stream;
    char renderer[256];
    /* Counts of periods. One is completed when its GPU times are in, a few frames after its end. */
    _Atomic uint32_t begun, ended, completed;
    _Atomic uint32_t written; /* whoever advances it writes the period */
    struct fips_period ring[FIPS_PERIOD_RING];
};

_Static_assert(sizeof(struct fips_periods) == 288 + 80 * FIPS_PERIOD_RING, "one layout everywhere");

static inline struct fips_period *fips_period_at(struct fips_periods *periods, uint32_t index)
{
    return &periods->ring[index % FIPS_PERIOD_RING];
}
