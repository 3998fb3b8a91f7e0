/* One steady frame, whose rate each scenario limits by something else. "a" has 75%. */
#include "workload.h"

/* Spreads `draws` draws, a multiple of 4, through the frame with the program's work between them.
 */
static void steady(uint64_t usual_gpu_ns, unsigned usual_draws, uint64_t usual_frames)
{
    uint64_t gpu_ns = option("gpu_ns", usual_gpu_ns), draws = option("draws", usual_draws);
    EXPECT(draws > 0 && draws % 4 == 0);
    GLuint a = labelled_program("a"), b = labelled_program("b");
    for (uint64_t frames = start_play(usual_frames); frames > 0; frames--) {
        for (uint64_t round = 0; round < draws / 4; round++) {
            think_in_part(draws / 4);
            fill(a, gpu_ns / draws, 3);
            fill(b, gpu_ns / draws, 1);
        }
        swap();
    }
}

void scenario_gpu_bound(void)
{
    set_cpu_costs(US(5), MS(1));
    steady(MS(12), 40, 600);
}

void scenario_cpu_bound(void)
{
    set_cpu_costs(US(5), MS(12));
    steady(MS(2), 40, 600);
}

/* Each call is too short to be worth clocking, and together they are most of the frame. */
void scenario_driver_bound(void)
{
    set_cpu_costs(US(15), MS(1));
    steady(MS(2), 800, 400);
}

void scenario_vsync(void)
{
    fake_settings()->refresh_ns = option("refresh_ns", 16666667);
    set_cpu_costs(US(5), MS(2));
    steady(MS(4), 40, 600);
}

/* About 300 fps, as even as vsync and with the wait in the swap, but the interval is 0. */
void scenario_uncapped(void)
{
    fake_settings()->refresh_ns = option("refresh_ns", 16666667);
    EXPECT(eglSwapInterval(display(), option("swap_interval", 0)));
    set_cpu_costs(US(2), US(50));
    steady(US(3280), 8, 2000);
}
