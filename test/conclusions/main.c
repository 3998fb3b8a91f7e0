/* Usage: conclusions-glx CASE [DIVISOR[,LAYERS] | simulated]
 *
 * Small programs about which a profiler easily concludes something false. Each ends by printing
 * what it measured itself. */
#include "cases.h"
#include "list.h"
#include "stage.h"
#include "truth.h"

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(two_windows),
        CASE(three_windows),
        CASE(goes_offscreen),
        CASE(goes_to_readback),
        CASE(limiter),
        CASE(poll_limiter),
        CASE(busy_program),
        CASE(busy_driver),
        CASE(gpu_spike),
        CASE(upload_waits),
        CASE(readback_waits),
        CASE(blit_waits),
        CASE(cpu_spike),
        CASE(sleep_spike),
        CASE(compile_spike),
        CASE(upload_spike),
        CASE(loading),
        CASE(pause_then_play),
        CASE(two_levels),
        CASE(new_context),
        CASE(relink),
        CASE(numbered_group),
        CASE(nested_groups),
        CASE(temporary_target),
        CASE(dynamic_resolution),
        CASE(one_in_four),
        CASE(rare_draw),
        CASE(compute_after_draw),
        CASE(speed),
        CASE(many_vertices),
        CASE(capped),
        CASE(capped_oddly),
        CASE(capped_collector),
        CASE(dropping_video),
        CASE(typing),
        CASE(scrolling),
        CASE(stalls_in_play),
        CASE(stopped),
        CASE(polls_fence),
        CASE(polls_status),
        CASE(polls_query),
        CASE(takes_turns),
        CASE(game_thread),
        CASE(capped_game_thread),
        CASE(capped_beside_spinner),
        CASE(loader_thread),
        CASE(leaks_textures),
        CASE(streams_textures),
        CASE(fills_a_cache),
        CASE(gathers_particles),
        CASE(links_every_frame),
        CASE(benchmark),
    };
    CHECK(argc > 1);
    cases_run(cases, LENGTH(cases), argv);
    print_truth();
    return 0;
}
