/* Usage: fake-workload SCENARIO [NAME=VALUE...]
 *
 * Runs a scenario on the fake driver and prints the truth about it. Fails if the driver saw an
 * invalid call, or if the scenario noticed interference. */
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROW(name) #name, scenario_##name

static const struct scenario {
    const char *name;
    void (*run)(void);
} scenarios[] = {
    {ROW(plain)},
    {ROW(ramp)},
    {ROW(sleep_between_draws)},
    {ROW(no_swap)},
    {ROW(paced)},
    {ROW(disjoint)},
    {ROW(idle_disjoint)},
    {ROW(own_timer)},
    {ROW(multiview)},
    {ROW(picked_name)},
    {ROW(query_buffer)},
    {ROW(lists)},
    {ROW(listed_query)},
    {ROW(unbalanced_list)},
    {ROW(primitives)},
    {ROW(uploads)},
    {ROW(many_frames)},
    {ROW(many_programs)},
    {ROW(many_contexts)},
    {ROW(many_draws)},
    {ROW(random_in_turns)},
    {ROW(random_at_once)},
    {ROW(misuse)},
    {ROW(groups)},
    {ROW(numbered_groups)},
    {ROW(deep_groups)},
    {ROW(passes)},
    {ROW(sites)},
    {ROW(deep_stack)},
    {ROW(hitch)},
    {ROW(dear_calls)},
    {ROW(spread)},
    {ROW(balance)},
    {ROW(numbered_passes)},
    {ROW(killed)},
    {ROW(vendor_counters)},
};

void fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    exit(1);
}

static void configure_driver(void)
{
    struct fake_settings *settings = fake_settings();
#define SETTING(name) settings->name = option(#name, settings->name)
    SETTING(finish_ns);
    SETTING(query_cpu_ns);
    SETTING(query_gpu_ns);
    SETTING(refresh_ns);
    SETTING(latency_frames);
    SETTING(swap_ahead);
    SETTING(elapsed_bits);
    SETTING(timestamp_bits);
    SETTING(true_bits);
    SETTING(no_timer);
    SETTING(zero_timer);
    SETTING(absurd_first);
    SETTING(vendors);
    SETTING(most_monitors);
    SETTING(unit_busy);
    settings->renderer = text_option("renderer", settings->renderer);
}

static const struct scenario *find_scenario(const char *name)
{
    for (size_t i = 0; i < LENGTH(scenarios); i++)
        if (strcmp(scenarios[i].name, name) == 0)
            return &scenarios[i];
    return NULL;
}

int main(int argc, char **argv)
{
    const struct scenario *scenario = argc > 1 ? find_scenario(argv[1]) : NULL;
    if (!scenario) {
        fputs("usage: fake-workload SCENARIO [NAME=VALUE...]\n", stderr);
        return 2;
    }
    options_init(argv + 2);
    configure_driver();

    fake_sleep(option("seed", 0)); /* fips draws its lots from the clock. */
    EXPECT(eglInitialize(display(), NULL, NULL));
    make_current(create_context(text_option("api", "compat"), option("version", 0), NULL));
    uint64_t start_ns = fake_now_ns();
    if (option("log_frames", false))
        log_frames();
    scenario->run();
    if (eglGetCurrentContext())
        glFinish();
    print_fact("wall_ns", fake_now_ns() - start_ns);
    print_truth();

    if (unused_option()) {
        fprintf(stderr, "%s has no option %s\n", scenario->name, unused_option());
        return 2;
    }
    return fake_count(FAKE_INVALID_CALLS) > 0;
}
