#include "base/map.h"
#include "base/util.h"
#include "suites.h"

START_TEST(agrees_with_an_array)
{
    enum {
        KEYS = 300
    };
    uintptr_t expected[KEYS] = {0};
    struct fips_map map = {0};
    uint64_t seed = (uint64_t)_i;
    for (uintptr_t step = 1; step < 20000; step++) {
        uint64_t index = fips_random(&seed) % KEYS, key = index << (_i * 12);
        if (fips_map_get(&map, key) != expected[index])
            ck_abort_msg("wrong value at step %zu", (size_t)step);
        expected[index] = fips_random(&seed) % 2 ? step : 0;
        if (expected[index])
            fips_map_put(&map, key, step);
        else
            fips_map_remove(&map, key);
    }
    ck_assert_uint_le(map.capacity, 4UL * KEYS);
    fips_map_clear(&map, NULL);
}
END_TEST

void add_map_tests(TCase *tests)
{
    tcase_add_loop_test(tests, agrees_with_an_array, 0, 5);
}
