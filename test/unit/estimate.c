#include "model/estimate.h"
#include "suites.h"

static struct fips_estimate estimate;
static struct fips_frame frame = {.method = FIPS_METHOD_SERIAL};

/* A `gpu_ns` of 0 is an untimed frame. */
static void add(int frames, uint32_t one_in, uint64_t calls, uint64_t gpu_ns, uint64_t cpu_ns)
{
    uint64_t measured = gpu_ns ? calls : 0;
    struct fips_cell cell = {.calls = calls,
                             .timed_calls = measured,
                             .gpu_ns = gpu_ns,
                             .clocked_calls = measured,
                             .cpu_ns = cpu_ns};
    frame.one_in = one_in;
    for (int i = 0; i < frames; i++, frame.number++)
        fips_estimate_add(&estimate, &frame, &cell, &(struct fips_row){.op = FIPS_OP_SHADER});
}

static void assert_gpu_ns(double expected)
{
    ck_assert_double_eq_tol(fips_estimate_result(&estimate).gpu_ns / expected, 1, 1e-3);
}

START_TEST(first_use_prices_no_other_frame)
{
    add(1, 1, 1, 90000, 0);
    add(98, 99, 1, 0, 0);
    ck_assert_double_eq(fips_estimate_result(&estimate).unpriced_calls, 98);
    add(1, 99, 1, 1000, 0);
    assert_gpu_ns(90000 + 99 * 1000);
}
END_TEST

START_TEST(frames_are_priced_by_their_like)
{
    add(2, 1, 1, 5000, 0);
    add(49, 50, 1, 0, 0);
    add(1, 50, 1000, 7000, 0);
    add(49, 50, 1000, 0, 0);
    assert_gpu_ns(51 * 5000 + 50 * 7000);
}
END_TEST

START_TEST(sure_frames_do_not_outvote_samples)
{
    add(100, 1, 1, 1000, 0);
    add(1, 1000, 1, 9000, 0);
    add(999, 1000, 1, 0, 0);
    assert_gpu_ns(100 * 1000 + 1000 * 9000);
}
END_TEST

START_TEST(compiling_in_a_draw_is_not_gpu_time)
{
    add(1, 1, 1, 80000000 + 2000000, 80000000 + 500000);
    add(9, 1, 1, 2000000, 500000);
    assert_gpu_ns(10 * 2000000);
}
END_TEST

START_TEST(rates_outlast_a_report_until_renewed)
{
    add(2, 1, 4, 4000, 0);
    fips_estimate_restart(&estimate);
    add(10, 100, 4, 0, 0);
    assert_gpu_ns(40000);
    ck_assert_double_eq(fips_estimate_result(&estimate).guessed_calls, 40);
    add(1, 100, 4, 8000, 0);
    assert_gpu_ns(88000);
}
END_TEST

void add_estimate_tests(TCase *tests)
{
    tcase_add_test(tests, first_use_prices_no_other_frame);
    tcase_add_test(tests, frames_are_priced_by_their_like);
    tcase_add_test(tests, sure_frames_do_not_outvote_samples);
    tcase_add_test(tests, compiling_in_a_draw_is_not_gpu_time);
    tcase_add_test(tests, rates_outlast_a_report_until_renewed);
}
