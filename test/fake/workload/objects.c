/* Many objects, of which one is expensive: for --by draw. */
#include "workload.h"

enum {
    CRATE_VERTICES = 36,
    MARBLE_VERTICES = 2304
};

/* In each frame, `culled` percent of the crates are left out, and the order turns. The marble has
 * about `percent` of the time. With `stream`, no draw has the same offset twice. */
void scenario_objects(void)
{
    uint64_t draw_ns = option("call_ns", US(2));
    set_cpu_costs(draw_ns, US(200));
    uint64_t count = option("objects", 200), culled = option("culled", 30),
             crate_ns = option("crate_ns", US(20)), percent = option("percent", 40);
    uint64_t marble_ns = count * crate_ns * (100 - culled) / 100 * percent / (100 - percent);
    GLsizei marble_vertices = (GLsizei)option("marble_vertices", MARBLE_VERTICES);
    bool streams = option("stream", false), alternates = option("alternate", false);
    GLuint programs[] = {labelled_program("wood"), labelled_program("stone")};
    uint64_t random = ~fake_settings()->seed, all_marble_ns = 0;
    GLint offset = 0;
    glUseProgram(programs[0]);
    for (uint64_t frame = 0, frames = start_play(250); frame < frames; frame++) {
        for (uint64_t i = 0; i < count; i++) {
            uint64_t object = (i + frame * 7) % count, before_ns = fake_gpu_busy_ns();
            bool is_marble = object == count * 7 / 8;
            if (!is_marble && fake_random(&random) % 100 < culled)
                continue;
            if (alternates)
                glUseProgram(programs[object % 2]);
            fake_cost(draw_ns, is_marble ? marble_ns : crate_ns);
            glDrawArrays(GL_TRIANGLES, streams ? offset++ : (GLint)object * CRATE_VERTICES,
                         is_marble ? marble_vertices : CRATE_VERTICES);
            all_marble_ns += is_marble ? fake_gpu_busy_ns() - before_ns : 0;
        }
        present();
    }
    print_fact("marble_ns", all_marble_ns);
}

/* Identical calls, of which the one at `place` has `percent` of the time. That place moves on by
 * `step` in each frame. */
void scenario_copies(void)
{
    uint64_t draw_ns = US(2), crate_ns = US(20), all_marble_ns = 0;
    set_cpu_costs(draw_ns, US(200));
    uint64_t count = option("copies", 41), place = option("place", 17), step = option("step", 0),
             percent = option("percent", 86);
    uint64_t marble_ns = (count - 1) * crate_ns * percent / (100 - percent);
    glUseProgram(labelled_program("wood"));
    for (uint64_t frame = 0, frames = start_play(250); frame < frames; frame++) {
        for (uint64_t i = 0; i < count; i++) {
            bool is_marble = i == (place + frame * step) % count;
            uint64_t before_ns = fake_gpu_busy_ns();
            fake_cost(draw_ns, is_marble ? marble_ns : crate_ns);
            glDrawArrays(GL_TRIANGLES, 0, CRATE_VERTICES);
            all_marble_ns += is_marble ? fake_gpu_busy_ns() - before_ns : 0;
        }
        present();
    }
    print_fact("marble_ns", all_marble_ns);
}
