/* Many objects, of which one is dear: for --by draw. */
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
                         is_marble ? MARBLE_VERTICES : CRATE_VERTICES);
            all_marble_ns += is_marble ? fake_gpu_busy_ns() - before_ns : 0;
        }
        present();
    }
    print_fact("marble_ns", all_marble_ns);
}
