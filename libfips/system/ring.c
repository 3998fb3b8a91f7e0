#include "system/ring.h"

#include <string.h>

#include "base/util.h"

enum {
    /* Frames leave this much for names and rows, which all later frames need. */
    RESERVED_BYTES = FIPS_RING_BYTES / 4,
    /* Freeing interrupts the writer's cores, and so is done in large steps. */
    FREED_AT_ONCE = 4 * FIPS_LARGEST_PAGE_BYTES
};

FIPS_EACH_FRAME void fips_ring_add(struct fips_ring_writer *writer, const char *record,
                                   size_t length, bool is_frame)
{
    struct fips_ring *ring = writer->shared;
    uint32_t used = writer->end - atomic_load_explicit(&ring->freed, memory_order_acquire);
    if (writer->is_broken ||
        (uint64_t)used + length > FIPS_RING_BYTES - (is_frame ? RESERVED_BYTES : 0)) {
        ring->lost_frames += is_frame;
        writer->is_broken |= !is_frame;
        return;
    }
    size_t at = writer->end % FIPS_RING_BYTES, first = FIPS_MIN(length, FIPS_RING_BYTES - at);
    memcpy(ring->bytes + at, record, first);
    memcpy(ring->bytes, record + first, length - first);
    writer->end += (uint32_t)length;
}

size_t fips_ring_read(struct fips_ring_reader *reader, char *bytes, size_t size)
{
    struct fips_ring *ring = reader->shared;
    uint32_t ready = atomic_load_explicit(&ring->written, memory_order_acquire) - reader->next;
    /* The program can overwrite this memory by mistake. */
    if (ready > FIPS_RING_BYTES)
        return 0;
    size_t at = reader->next % FIPS_RING_BYTES;
    size = FIPS_MIN(FIPS_MIN(size, ready), FIPS_RING_BYTES - at);
    memcpy(bytes, ring->bytes + at, size);
    reader->next += (uint32_t)size;
    for (; reader->next - reader->freed >= FREED_AT_ONCE; reader->freed += FREED_AT_ONCE)
        madvise(ring->bytes + reader->freed % FIPS_RING_BYTES, FREED_AT_ONCE, MADV_REMOVE);
    atomic_store_explicit(&ring->freed, reader->freed, memory_order_release);
    return size;
}
