#include <stdbool.h>
#include <string.h>

#include "base/heap.h"
#include "base/util.h"
#include "suites.h"

enum {
    THREADS = 3,
    BLOCKS = 64
};

static struct fips_heap heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool is_filled(const unsigned char *memory, size_t size, unsigned char value)
{
    return !size || (*memory == value && memcmp(memory, memory + 1, size - 1) == 0);
}

/* Returns NULL if a block was misaligned, or lost its contents. */
static void *churn(void *seed)
{
    unsigned char *blocks[BLOCKS] = {0}, values[BLOCKS] = {0};
    size_t sizes[BLOCKS] = {0};
    bool is_sound = true;
    for (int step = 0; step < 5000; step++) {
        size_t at = fips_random(seed) % BLOCKS,
               size = fips_random(seed) % (UINT64_C(2) << fips_random(seed) % 18);
        is_sound &= is_filled(blocks[at], sizes[at], values[at]);
        if (step % 2) {
            blocks[at] = fips_heap_resize(&heap, blocks[at], size);
            is_sound &= is_filled(blocks[at], FIPS_MIN(size, sizes[at]), values[at]);
        } else {
            fips_heap_release(&heap, blocks[at]);
            blocks[at] = fips_heap_allocate_zeroed(&heap, size, 1);
            is_sound &= is_filled(blocks[at], size, 0);
        }
        is_sound &= (uintptr_t)blocks[at] % _Alignof(max_align_t) == 0;
        memset(blocks[at], values[at] = (unsigned char)step, sizes[at] = size);
    }
    return is_sound ? seed : NULL;
}

START_TEST(keeps_the_blocks_of_several_threads_apart)
{
    pthread_t threads[THREADS];
    uint64_t seeds[THREADS] = {1, 2, 3};
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, churn, &seeds[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        ck_assert_ptr_nonnull(result);
    }
}
END_TEST

START_TEST(reuses_a_block_of_any_small_size)
{
    for (size_t size = 0; size <= (128 << 10) - 16; size += 8) {
        void *first = fips_heap_allocate(&heap, size);
        fips_heap_release(&heap, first);
        if (fips_heap_allocate(&heap, size) != first)
            ck_abort_msg("a block of %zu bytes was not reused", size);
        fips_heap_release(&heap, first);
    }
}
END_TEST

START_TEST(refuses_what_cannot_exist)
{
    ck_assert_ptr_null(fips_heap_allocate(&heap, SIZE_MAX));
    ck_assert_ptr_null(fips_heap_allocate_zeroed(&heap, SIZE_MAX / 2 + 2, 2));
    ck_assert_ptr_null(fips_heap_resize(&heap, fips_heap_allocate(&heap, 1), SIZE_MAX - 8));
}
END_TEST

START_TEST(goes_on_after_a_fork_that_found_it_locked)
{
    void *inherited = fips_heap_allocate(&heap, 100);
    pthread_mutex_lock(&heap.lock);
    fips_heap_forget(&heap);
    fips_heap_release(&heap, inherited);
    ck_assert_ptr_eq(fips_heap_allocate(&heap, 100), inherited);
}
END_TEST

struct item {
    int key, place, padding;
};

static int compare_keys(const void *a, const void *b)
{
    return ((const struct item *)a)->key - ((const struct item *)b)->key;
}

START_TEST(sorts_and_keeps_the_order_of_equal_items)
{
    struct item items[100];
    uint64_t seed = 0;
    for (int count = 0; count <= (int)FIPS_COUNT(items); count++) {
        for (int i = 0; i < count; i++)
            items[i] = (struct item){(int)(fips_random(&seed) % 10), i, 0};
        fips_heap_sort(&heap, items, (size_t)count, sizeof *items, compare_keys);
        for (const struct item *it = items + 1; it < items + count; it++)
            if (it[-1].key * count + it[-1].place >= it->key * count + it->place)
                ck_abort_msg("%d items are out of order", count);
    }
}
END_TEST

void add_heap_tests(TCase *tests)
{
    tcase_add_test(tests, keeps_the_blocks_of_several_threads_apart);
    tcase_add_test(tests, reuses_a_block_of_any_small_size);
    tcase_add_test(tests, refuses_what_cannot_exist);
    tcase_add_test(tests, goes_on_after_a_fork_that_found_it_locked);
    tcase_add_test(tests, sorts_and_keeps_the_order_of_equal_items);
}
