/* What the launcher sees a process's render thread waiting in, twenty times a second. A thread
 * cannot see that of itself. Valid when zeroed, with one layout in 32- and 64-bit processes. */
#pragma once

#include <stdatomic.h>

#include "base/clock.h"
#include "base/util.h"
#include "records/threads.h"

enum {
    /* A launcher that has not looked for this long was stopped, which Ctrl-Z does to its program
     * too. It is eight times the usual time between looks. */
    FIPS_STOPPED_LAUNCHER_MS = 400,
    FIPS_SIGHTING_BITS = 4,
    FIPS_MOST_SIGHTINGS = (1 << FIPS_SIGHTING_BITS) - 1
};

struct fips_sightings {
    _Atomic uint32_t tid;          /* set by the process */
    _Atomic uint32_t is_recording; /* likewise: within --start and --end, and not paused */
    _Atomic uint32_t counts;       /* for each enum fips_sleep, since the last frame ended */
    _Atomic uint32_t looked_ms;    /* on the monotonic clock; it wraps */
    _Atomic uint32_t ended_ms;     /* likewise: the last frame, which shows that the process ran */
};

static inline uint32_t fips_sightings_of(uint32_t counts, enum fips_sleep sleep)
{
    return counts >> sleep * FIPS_SIGHTING_BITS & FIPS_MOST_SIGHTINGS;
}

static inline void fips_sightings_add(struct fips_sightings *sightings, enum fips_sleep sleep)
{
    if (fips_sightings_of(sightings->counts, sleep) < FIPS_MOST_SIGHTINGS)
        sightings->counts += 1U << sleep * FIPS_SIGHTING_BITS;
}

/* For the process, at the end of a frame. After a stop, it may well wake before the launcher. */
static inline enum fips_sleep fips_sightings_take(struct fips_sightings *sightings, uint32_t tid,
                                                  uint64_t now_ns, uint64_t frame_ns)
{
    atomic_store_explicit(&sightings->tid, tid, memory_order_relaxed);
    atomic_store_explicit(&sightings->ended_ms, (uint32_t)(now_ns / FIPS_MS), memory_order_relaxed);
    uint32_t counts = sightings->counts ? atomic_exchange(&sightings->counts, 0) : 0;
    if (frame_ns >= FIPS_STOPPED_LAUNCHER_MS * FIPS_MS) {
        uint32_t unseen_ms = (uint32_t)(now_ns / FIPS_MS) - sightings->looked_ms;
        if (unseen_ms >= FIPS_STOPPED_LAUNCHER_MS &&
            unseen_ms < frame_ns / FIPS_MS + FIPS_STOPPED_LAUNCHER_MS / 2)
            return FIPS_SLEEP_STOPPED;
    }
    enum fips_sleep most = FIPS_SLEEP_UNKNOWN;
    for (enum fips_sleep sleep = 1; counts && sleep < FIPS_SLEEP_COUNT; sleep++)
        if (fips_sightings_of(counts, sleep) >= FIPS_MAX(fips_sightings_of(counts, most), 1))
            most = sleep;
    return fips_sightings_of(counts, FIPS_SLEEP_STOPPED) ? FIPS_SLEEP_STOPPED : most;
}
