#include "recorder/sampler.h"

#include "base/clock.h"
#include "suites.h"

static struct fips_sampler sampler;
static uint64_t now_ns, frame;

/* Returns how many spans were timed. */
static double play(double duration_ns, double changes, double span_ns)
{
    struct fips_plan plan = fips_sampler_plan(&sampler, frame, !frame, now_ns);
    double spans = plan.timed ? changes / plan.slices : 0;
    fips_sampler_review(&sampler,
                        &(struct fips_frame_cost){duration_ns, spans * span_ns, spans * span_ns,
                                                  .spans = spans, .changes = changes,
                                                  .draws = changes},
                        !frame++, now_ns += (uint64_t)duration_ns);
    return spans;
}

/* The figures are SuperTuxKart's on llvmpipe, whose drains waited for the compiler. */
START_TEST(times_a_level_whose_loading_was_expensive_to_time)
{
    struct fips_settings settings;
    fips_settings_init(&settings);
    fips_sampler_init(&sampler, &settings, 20, now_ns = FIPS_SECOND + (uint64_t)_i);
    for (int i = 0; i < 25; i++)
        play(25e6, 18, 50e3);
    fips_sampler_review(
        &sampler,
        &(struct fips_frame_cost){12e9, 1.3e9, 1.3e9, .spans = 261, .changes = 273, .draws = 273},
        false, now_ns += 12 * FIPS_SECOND);
    fips_sampler_see_new_content(&sampler, now_ns);
    double spans = 0;
    for (int i = 0; i < 140; i++)
        spans += play(220e6, 114, 150e3);
    ck_assert_double_ge(spans, 5 * 114);
}
END_TEST

void add_sampler_tests(TCase *tests)
{
    tcase_add_loop_test(tests, times_a_level_whose_loading_was_expensive_to_time, 0, 10);
}
