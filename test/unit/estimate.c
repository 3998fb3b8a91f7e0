#include <math.h>
#include <stdlib.h>

#include "analysis/run.h"
#include "analysis/summary.h"
#include "suites.h"

enum {
    ROWS = 4
};

static struct fips_run *run;
static struct fips_frame frame;
static struct fips_summary summary;

/* Rows 1 to 4 are four shaders. */
static void begin(enum fips_method method)
{
    fips_pages_destroy(run, sizeof *run);
    run = fips_pages_create(sizeof *run);
    run->catalog.last_row = run->catalog.last_name = ROWS;
    for (uint32_t id = 1; id <= ROWS; id++) {
        run->catalog.names[id].number = id;
        run->catalog.rows[id].shader = id;
    }
    frame = (struct fips_frame){.method = method, .end = FIPS_END_SWAP, .duration_ns = 1000000};
}

static void add_frame(struct fips_cell *cells, size_t count)
{
    frame.cells = cells;
    frame.cell_count = count;
    fips_totals_add(&run->totals, 0, &run->catalog, &frame);
    frame.cells = NULL;
    frame.number++;
}

/* Frames of row 1 alone, without a whole GPU time. A `gpu_ns` of 0 is an untimed frame. */
static void add(int frames, uint32_t one_in, uint64_t calls, uint64_t gpu_ns, uint64_t cpu_ns)
{
    uint64_t timed = gpu_ns ? calls : 0;
    frame.one_in = one_in;
    while (frames--)
        add_frame(&(struct fips_cell){.row = 1,
                                      .calls = calls,
                                      .timed_calls = timed,
                                      .gpu_ns = gpu_ns,
                                      .clocked_calls = timed,
                                      .cpu_ns = cpu_ns},
                  1);
}

/* Frames of rows 1 and 2, with the whole frame's time. */
static void add_pair(int frames, uint32_t one_in, bool timed, uint64_t first_ns, uint64_t second_ns)
{
    frame.one_in = one_in;
    frame.has_gpu_time = true;
    frame.gpu_ns = first_ns + second_ns;
    while (frames--)
        add_frame(
            (struct fips_cell[]){
                {.row = 1, .calls = 1, .timed_calls = timed, .gpu_ns = timed * first_ns},
                {.row = 2, .calls = 1, .timed_calls = timed, .gpu_ns = timed * second_ns}},
            2);
}

static const struct fips_line *line_of(uint32_t shader)
{
    for (size_t i = 0; i < summary.line_count; i++)
        if (summary.lines[i].name->number == shader)
            return &summary.lines[i];
    abort();
}

static void summarise(void)
{
    fips_summary_free(&summary);
    ck_assert(fips_summary_init(
        &summary, &(struct fips_source){.catalog = &run->catalog, .totals = &run->totals}, 1,
        &(struct fips_view){0}));
}

static void assert_gpu_ns(uint32_t shader, double expected)
{
    summarise();
    ck_assert_double_eq_tol(line_of(shader)->gpu_ms * 1e6 * (double)summary.sums.frames / expected,
                            1, 2e-3);
}

START_TEST(first_use_prices_no_other_frame)
{
    begin(FIPS_METHOD_SERIAL);
    add(1, 1, 1, 90000, 0);
    add(98, 99, 1, 0, 0);
    summarise();
    ck_assert(!line_of(1)->has_gpu);
    add(1, 99, 1, 1000, 0);
    assert_gpu_ns(1, 90000 + 99 * 1000);
}
END_TEST

START_TEST(sure_frames_do_not_outvote_samples)
{
    begin(FIPS_METHOD_SERIAL);
    add(100, 1, 1, 1000, 0);
    add(1, 1000, 1, 9000, 0);
    add(999, 1000, 1, 0, 0);
    assert_gpu_ns(1, 100 * 1000 + 1000 * 9000);
}
END_TEST

START_TEST(compiling_in_a_draw_is_not_gpu_time)
{
    begin(FIPS_METHOD_SERIAL);
    add(1, 1, 1, 80000000 + 2000000, 80000000 + 500000);
    add(9, 1, 1, 2000000, 500000);
    assert_gpu_ns(1, 10 * 2000000);
}
END_TEST

START_TEST(prices_outlast_a_report)
{
    begin(FIPS_METHOD_SERIAL);
    add(2, 1, 4, 4000, 0);
    fips_totals_restart(&run->totals);
    add(10, 100, 4, 0, 0);
    assert_gpu_ns(1, 40000);
    add(1, 100, 4, 8000, 0);
    assert_gpu_ns(1, 88000);
}
END_TEST

START_TEST(one_timed_spike_prices_its_like_and_no_others)
{
    begin(FIPS_METHOD_ELAPSED);
    add_pair(5, 100, true, 1000000, 10000);
    add_pair(495, 100, false, 1000000, 10000);
    add_pair(1, 100, true, 1000000, 100000000);
    add_pair(2, 100, false, 1000000, 100000000);
    assert_gpu_ns(1, 503 * 1e6);
    assert_gpu_ns(2, 500 * 1e4 + 3 * 1e8);
}
END_TEST

START_TEST(a_spike_that_was_never_timed_is_unattributed)
{
    begin(FIPS_METHOD_ELAPSED);
    add_pair(50, 10, true, 1000000, 10000);
    add_pair(450, 10, false, 1000000, 10000);
    add_pair(3, 10, false, 1000000, 100000000);
    assert_gpu_ns(1, 503 * 1e6);
    ck_assert_double_eq_tol(summary.unattributed_ms * 503, 300, 1);
    ck_assert_double_ge(line_of(2)->percent_high, 100 * 305 / 808.0);
    ck_assert(line_of(2)->few_frames);
}
END_TEST

static double uniform(uint64_t *seed)
{
    return ((double)(fips_random(seed) >> 11) + 1) * 0x1p-53;
}

/* A steady row, a noisy one, one with a Pareto tail, and one that is expensive in every seventh
 * frame.
 */
static double cost_ns(uint32_t row, uint64_t *seed)
{
    double noise = 0.9 + 0.2 * uniform(seed);
    if (row == 2)
        return 1e6 * -log(uniform(seed));
    if (row == 3)
        return 4e5 * pow(uniform(seed), -1 / 1.5);
    return noise * (row == 1 ? 2e6 : frame.number % 7 ? 1e5 : 6e6);
}

static const struct {
    int frames;
    uint32_t one_in;
    bool in_slices, has_gpu_time;
} samplings[] = {{3000, 10, false, true}, {3000, 100, false, true}, {300, 30, false, true},
                 {3000, 20, true, true},  {600, 40, true, true},    {3000, 10, false, false}};

START_TEST(intervals_cover_the_true_shares)
{
    enum {
        RUNS = 100
    };
    int covered[ROWS + 1] = {0};
    double widths = 0;
    for (uint64_t seed_number = 0; seed_number < RUNS; seed_number++) {
        uint64_t seed = seed_number * 1000003;
        double true_ns[ROWS + 1] = {0};
        begin(FIPS_METHOD_ELAPSED);
        frame.one_in = samplings[_i].one_in;
        frame.has_gpu_time = samplings[_i].has_gpu_time;
        for (int i = 0; i < samplings[_i].frames; i++) {
            struct fips_cell cells[ROWS];
            uint64_t drawn = fips_random(&seed) % frame.one_in;
            frame.gpu_ns = 0;
            for (uint32_t row = 1; row <= ROWS; row++) {
                uint64_t ns = (uint64_t)cost_ns(row, &seed);
                bool sought = i < 4,
                     timed = sought || drawn == (samplings[_i].in_slices ? row - 1 : 0);
                cells[row - 1] = (struct fips_cell){.row = row,
                                                    .calls = 1,
                                                    .timed_calls = timed,
                                                    .gpu_ns = timed * ns,
                                                    .sought = sought};
                frame.gpu_ns += frame.has_gpu_time * ns;
                true_ns[row] += (double)ns;
                true_ns[0] += (double)ns;
            }
            add_frame(cells, ROWS);
        }
        summarise();
        for (uint32_t row = 1; row <= ROWS; row++) {
            double percent = 100 * true_ns[row] / true_ns[0];
            covered[row] +=
                line_of(row)->percent_low <= percent && percent <= line_of(row)->percent_high;
            widths += (line_of(row)->percent_high - line_of(row)->percent_low) / (RUNS * ROWS);
        }
    }
    for (uint32_t row = 1; row <= ROWS; row++)
        ck_assert_int_ge(covered[row], 90);
    /* An interval from 0 to 100 would cover too. */
    ck_assert_double_le(widths, 250 / sqrt((double)samplings[_i].frames / samplings[_i].one_in));
}
END_TEST

void add_estimate_tests(TCase *tests)
{
    tcase_add_test(tests, first_use_prices_no_other_frame);
    tcase_add_test(tests, sure_frames_do_not_outvote_samples);
    tcase_add_test(tests, compiling_in_a_draw_is_not_gpu_time);
    tcase_add_test(tests, prices_outlast_a_report);
    tcase_add_test(tests, one_timed_spike_prices_its_like_and_no_others);
    tcase_add_test(tests, a_spike_that_was_never_timed_is_unattributed);
    tcase_add_loop_test(tests, intervals_cover_the_true_shares, 0, FIPS_COUNT(samplings));
}
