/* Programs whose work a driver cuts into batches where no query can see it. */
#include "workload.h"

static void compute(GLuint program, uint64_t gpu_ns, unsigned times)
{
    glUseProgram(program);
    fake_cost(US(5), gpu_ns);
    for (; times > 0; times--)
        glDispatchCompute(1, 1, 1);
}

/* Dispatches come first, between draws and last. Shares: 20, 10, 40, 10 and 20%. */
void scenario_compute(void)
{
    set_cpu_costs(US(5), MS(1));
    GLuint cull = labelled_program("cull"), a = labelled_program("a"),
           blur = labelled_program("blur"), b = labelled_program("b"),
           sum = labelled_program("sum");
    for (uint64_t frames = start_play(600); frames > 0; frames--) {
        compute(cull, MS(2), 1);
        think_in_part(4);
        fill(a, US(250), 4);
        think_in_part(4);
        compute(blur, US(200), 20);
        think_in_part(4);
        fill(b, MS(1), 1);
        think_in_part(4);
        compute(sum, MS(2), 1);
        swap();
    }
}

/* The program works long between the draws of "a", which has 25%, and hardly between those of "b".
 * With `spike_ms`, "b" is that much more expensive in every 100th frame. */
void scenario_starved(void)
{
    set_cpu_costs(US(2), MS(12));
    uint64_t draws = option("draws", 100), spike_ms = option("spike_ms", 0);
    GLuint a = labelled_program("a"), b = labelled_program("b");
    for (uint64_t frame = 0, frames = start_play(600); frame < frames; frame++) {
        fill(b, (US(1500) + (frame % 100 == 50 ? MS(spike_ms) : 0)) / 10, 10);
        for (uint64_t i = 0; i < draws; i++) {
            think_in_part(draws);
            fill(a, US(500) / draws, 1);
        }
        swap();
    }
}
