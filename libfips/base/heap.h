/*
 * A general allocator on pages of its own.
 *
 * glibc returns memory to the kernel only from the top of its heap, and raises its thresholds for
 * that when a large block is freed. So one block of ours in that heap can save a program thousands
 * of page faults in each frame, and the program that we measure would not be the one that ships.
 */
#pragma once

#include <pthread.h>
#include <stddef.h>

enum {
    FIPS_HEAP_CLASSES = 48
};

/* Empty when zeroed, but for its lock. Any thread may use it. */
struct fips_heap {
    pthread_mutex_t lock; /* guards all below, and no other lock is taken under it */
    struct fips_heap_block *free_blocks[FIPS_HEAP_CLASSES];
    char *unused; /* the rest of the latest mapping */
    size_t unused_bytes;
};

/* As malloc, calloc, realloc and free. Resizing to 0 bytes keeps a block. */
void *fips_heap_allocate(struct fips_heap *heap, size_t size);
void *fips_heap_allocate_zeroed(struct fips_heap *heap, size_t count, size_t size);
void *fips_heap_resize(struct fips_heap *heap, void *memory, size_t size);
void fips_heap_release(struct fips_heap *heap, void *memory);

/* For the child of a fork, where another thread may have been inside the heap. Blocks that are in
 * use stay valid. */
void fips_heap_forget(struct fips_heap *heap);

/* As qsort, which in glibc takes its scratch space from malloc. Equal items keep their order. */
void fips_heap_sort(struct fips_heap *heap, void *items, size_t count, size_t size,
                    int (*compare)(const void *, const void *));
