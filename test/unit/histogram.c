#include <stdlib.h>

#include "analysis/histogram.h"
#include "base/util.h"
#include "suites.h"

static struct fips_histogram histogram;

static int ascending(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

START_TEST(is_within_a_percent_of_sorting)
{
    static uint64_t times[1000];
    uint64_t seed = (uint64_t)_i;
    for (size_t i = 0; i < FIPS_COUNT(times); i++) {
        times[i] = (10000 + fips_random(&seed) % 10000) << fips_random(&seed) % 20;
        fips_histogram_add(&histogram, times[i]);
    }
    qsort(times, FIPS_COUNT(times), sizeof *times, ascending);
    double worst_ten = 0;
    for (int i = 990; i < 1000; i++)
        worst_ten += (double)times[i] / 10;
    ck_assert_double_eq_tol(fips_histogram_percentile(&histogram, 0.5) / (double)times[499], 1,
                            0.01);
    ck_assert_double_eq_tol(fips_histogram_percentile(&histogram, 0.99) / (double)times[989], 1,
                            0.01);
    ck_assert_double_eq_tol(fips_histogram_tail_mean(&histogram, 0.01) / worst_ten, 1, 0.01);
    ck_assert_uint_eq(histogram.max_ns, times[999]);
}
END_TEST

START_TEST(takes_nothing_and_anything)
{
    ck_assert_double_eq(fips_histogram_percentile(&histogram, 0.5), 0);
    fips_histogram_add(&histogram, 0);
    fips_histogram_add(&histogram, UINT64_C(1) << 62);
    ck_assert_double_eq(fips_histogram_percentile(&histogram, 0.5), 0);
    ck_assert_double_eq(fips_histogram_percentile(&histogram, 1), 0x1p62);
}
END_TEST

void add_histogram_tests(TCase *tests)
{
    tcase_add_loop_test(tests, is_within_a_percent_of_sorting, 0, 5);
    tcase_add_test(tests, takes_nothing_and_anything);
}
