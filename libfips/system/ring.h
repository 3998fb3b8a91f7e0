/*
 * Takes a process's records (docs/reference/capture-format.md) to the launcher, through shared
 * memory, where they survive any end of the process. The writer never waits: what finds no room is
 * counted as lost.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "system/sightings.h"

enum {
    FIPS_LARGEST_PAGE_BYTES = 65536,
    /* Some 50,000 frames. The launcher frees what it has read, so little of this is ever resident.
     */
    FIPS_RING_BYTES = 32 << 20
};

/* Valid when zeroed, with one layout in 32- and 64-bit processes. The counts of bytes wrap. */
struct fips_ring {
    union {
        struct {
            _Atomic uint32_t written, freed;
            _Atomic uint32_t lost_frames;
            /* It prints its own live tables, and describes its shaders. */
            uint32_t analyses_itself;
            struct fips_sightings sightings;
        };
        char first_page[FIPS_LARGEST_PAGE_BYTES]; /* so that `bytes` can be freed by the page */
    };
    char bytes[FIPS_RING_BYTES];
};

/* Zeroed, it has no ring. */
struct fips_ring_writer {
    struct fips_ring *shared;
    uint32_t end;   /* of the records that have been added */
    bool is_broken; /* a record is missing that later ones would need */
};

/* The launcher sees it after fips_ring_publish. */
void fips_ring_add(struct fips_ring_writer *writer, const char *record, size_t length,
                   bool is_frame);

static inline void fips_ring_publish(const struct fips_ring_writer *writer)
{
    if (writer->shared)
        atomic_store_explicit(&writer->shared->written, writer->end, memory_order_release);
}

static inline uint32_t fips_ring_lost_frames(const struct fips_ring_writer *writer)
{
    return writer->shared ? writer->shared->lost_frames : 0;
}

/* Set `shared`, and zero the rest. */
struct fips_ring_reader {
    struct fips_ring *shared;
    uint32_t next, freed;
};

/* Returns how many bytes there were, up to `size`. */
size_t fips_ring_read(struct fips_ring_reader *reader, char *bytes, size_t size);
