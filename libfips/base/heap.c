#include "base/heap.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"

/* Small blocks come in four sizes to each power of two, and a freed one waits for another request
 * of its size. Larger ones are mapped and unmapped one by one, from the same size as in glibc. */
enum {
    LEAST_SIZE_BITS = 6,
    MOST_SMALL_BYTES = 128 << 10,
    MAPPING_BYTES = 1 << 20
};

struct fips_heap_block {
    size_t size; /* with this header */
    struct fips_heap_block *next_free;
    _Alignas(max_align_t) char memory[];
};

static struct fips_heap_block *block_of(void *memory)
{
    return (struct fips_heap_block *)((char *)memory - sizeof(struct fips_heap_block));
}

/* Rounds the size of a small block up to that of its class. */
static size_t class_of(size_t *size)
{
    unsigned last = (unsigned)*size - 1;
    int bits = 31 - __builtin_clz(last | 1U << LEAST_SIZE_BITS);
    size_t quarters = last >> (bits - 2);
    *size = (quarters + 1) << (bits - 2);
    return (size_t)(bits - LEAST_SIZE_BITS) * 4 + quarters;
}

/* Needs the lock. The block's memory has never been written. */
static struct fips_heap_block *cut_block(struct fips_heap *heap, size_t size)
{
    if (heap->unused_bytes < size) {
        char *mapping = fips_pages_create(MAPPING_BYTES);
        if (!mapping)
            return NULL;
        heap->unused = mapping;
        heap->unused_bytes = MAPPING_BYTES;
    }
    struct fips_heap_block *block = (struct fips_heap_block *)heap->unused;
    heap->unused += size;
    heap->unused_bytes -= size;
    return block;
}

static void *allocate(struct fips_heap *heap, size_t bytes, bool is_zeroed)
{
    struct fips_heap_block *block, *reused = NULL;
    size_t size = bytes + sizeof *block;
    if (bytes > PTRDIFF_MAX) {
        errno = ENOMEM;
        return NULL;
    }
    if (size > MOST_SMALL_BYTES) {
        block = fips_pages_create(size);
    } else {
        struct fips_heap_block **list = &heap->free_blocks[class_of(&size)];
        pthread_mutex_lock(&heap->lock);
        if ((reused = *list))
            *list = reused->next_free;
        block = reused ? reused : cut_block(heap, size);
        pthread_mutex_unlock(&heap->lock);
    }
    if (!block)
        return NULL;
    block->size = size;
    /* New pages are zero already, and stay out of memory until they are used. */
    if (is_zeroed && reused)
        memset(block->memory, 0, bytes);
    return block->memory;
}

void *fips_heap_allocate(struct fips_heap *heap, size_t size)
{
    return allocate(heap, size, false);
}

void *fips_heap_allocate_zeroed(struct fips_heap *heap, size_t count, size_t size)
{
    size_t bytes;
    return allocate(heap, __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes, true);
}

void *fips_heap_resize(struct fips_heap *heap, void *memory, size_t size)
{
    if (!memory)
        return allocate(heap, size, false);
    size_t room = block_of(memory)->size - sizeof(struct fips_heap_block);
    if (size <= room && size >= room / 2)
        return memory;
    void *moved = allocate(heap, size, false);
    if (!moved)
        return size <= room ? memory : NULL;
    memcpy(moved, memory, FIPS_MIN(size, room));
    fips_heap_release(heap, memory);
    return moved;
}

void fips_heap_release(struct fips_heap *heap, void *memory)
{
    if (!memory)
        return;
    struct fips_heap_block *block = block_of(memory);
    size_t size = block->size;
    if (size > MOST_SMALL_BYTES) {
        fips_pages_destroy(block, size);
        return;
    }
    struct fips_heap_block **list = &heap->free_blocks[class_of(&size)];
    pthread_mutex_lock(&heap->lock);
    block->next_free = *list;
    *list = block;
    pthread_mutex_unlock(&heap->lock);
}

void fips_heap_forget(struct fips_heap *heap)
{
    *heap = (struct fips_heap){.lock = PTHREAD_MUTEX_INITIALIZER};
}

struct order {
    size_t size;
    int (*compare)(const void *, const void *);
};

/* Merges the sorted items before `middle` with those from there to `end`. */
static void merge(const struct order *order, char *to, const char *left, const char *middle,
                  const char *end)
{
    for (const char *right = middle; left < middle || right < end; to += order->size) {
        const char **next =
            right == end || (left < middle && order->compare(left, right) <= 0) ? &left : &right;
        memcpy(to, *next, order->size);
        *next += order->size;
    }
}

static int compare_in_order(const void *a, const void *b, void *order)
{
    return ((const struct order *)order)->compare(a, b);
}

void fips_heap_sort(struct fips_heap *heap, void *items, size_t count, size_t size,
                    int (*compare)(const void *, const void *))
{
    if (count < 2)
        return;
    struct order order = {size, compare};
    size_t bytes = count * size;
    char *scratch = fips_heap_allocate(heap, bytes), *from = items, *to = scratch;
    if (!scratch) {
        qsort_r(items, count, size, compare_in_order, &order);
        return;
    }
    for (size_t width = size; width < bytes; width *= 2) {
        for (size_t at = 0; at < bytes; at += 2 * width)
            merge(&order, to + at, from + at, from + FIPS_MIN(at + width, bytes),
                  from + FIPS_MIN(at + 2 * width, bytes));
        char *merged = to;
        to = from;
        from = merged;
    }
    if (from != items)
        memcpy(items, from, bytes);
    fips_heap_release(heap, scratch);
}
