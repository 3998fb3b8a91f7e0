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
    {ROW(frame_ends_in_query)},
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
    {ROW(same_program)},
    {ROW(same_target)},
    {ROW(many_contexts)},
    {ROW(many_draws)},
    {ROW(trimmed_heap)},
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
    {ROW(expensive_calls)},
    {ROW(preempted)},
    {ROW(spread)},
    {ROW(balance)},
    {ROW(numbered_passes)},
    {ROW(killed)},
    {ROW(vendor_counters)},
    {ROW(two_windows)},
    {ROW(new_context)},
    {ROW(limiter)},
    {ROW(gpu_spike)},
    {ROW(upload_waits)},
    {ROW(blit_waits)},
    {ROW(loading)},
    {ROW(pause_then_play)},
    {ROW(numbered_group)},
    {ROW(temporary_target)},
    {ROW(one_in_four)},
    {ROW(goes_offscreen)},
    {ROW(gpu_bound)},
    {ROW(cpu_bound)},
    {ROW(driver_bound)},
    {ROW(vsync)},
    {ROW(uncapped)},
    {ROW(rare_draw)},
    {ROW(many_spans)},
    {ROW(dynamic_resolution)},
    {ROW(heavy_tail)},
    {ROW(periodic)},
    {ROW(quarters)},
    {ROW(objects)},
    {ROW(copies)},
    {ROW(compute)},
    {ROW(starved)},
    {ROW(probe_compute)},
    {ROW(probe_spans)},
    {ROW(probe_latency)},
    {ROW(probe_fence)},
    {ROW(probe_clocks)},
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
    SETTING(seed);
    SETTING(gpu_noise_percent);
    SETTING(cpu_noise_percent);
    SETTING(gpu_tail_per_mille);
    SETTING(cpu_tail_per_mille);
    SETTING(overlap_percent);
    SETTING(batch_calls);
    SETTING(swap_gpu_ns);
    SETTING(latency_ns);
    SETTING(one_gpu);
    SETTING(flush_ns);
    SETTING(compute_batch);
    SETTING(draws_need_compute);
    SETTING(queue_batches);
    SETTING(upload_waits);
    SETTING(blit_waits);
    SETTING(spin_for_gpu);
    SETTING(spin_for_display);
    SETTING(cpu_clock_ns);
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

    fake_sleep(fake_settings()->seed); /* fips draws its lots from the clock. */
    EXPECT(eglInitialize(display(), NULL, NULL));
    make_current(create_context(text_option("api", "compat"), option("version", 0), NULL));
    EXPECT(eglSwapInterval(display(), option("swap_interval", 1)));
    set_cpu_costs(US(5), US(200));
    start_run();
    if (option("log_frames", false))
        log_frames();
    scenario->run();
    if (eglGetCurrentContext())
        glFinish();
    print_truth();

    if (unused_option()) {
        fprintf(stderr, "%s has no option %s\n", scenario->name, unused_option());
        return 2;
    }
    return fake_count(FAKE_INVALID_CALLS) > 0;
}
