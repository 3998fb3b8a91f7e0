/* Ordinary programs, differing in how they fill and end their frames. */
#include "workload.h"

#include <string.h>

static char data[64];

/* Several programs and ops. Unless `steady`, no two frames cost the same, so that an estimate
 * cannot pass for a measurement. */
void scenario_plain(void)
{
    uint64_t frames = option("frames", 20), cpu_ns = option("cpu_ns", 0);
    uint64_t unit_ns = option("unit_ns", US(100));
    bool steady = option("steady", false);
    GLuint sky = create_program(), water = create_program();

    for (uint64_t frame = 0; frame < frames; frame++) {
        fake_cost(cpu_ns, unit_ns);
        glClear(GL_COLOR_BUFFER_BIT);
        fake_cost(2 * cpu_ns, 2 * unit_ns);
        glBufferData(GL_ARRAY_BUFFER, sizeof data, data, GL_STATIC_DRAW);

        glUseProgram(sky);
        fake_cost(cpu_ns, 7 * unit_ns);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, data);
        glUseProgram(water);
        fake_cost(3 * cpu_ns, 50 * unit_ns);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glUseProgram(sky);
        fake_cost(cpu_ns, 7 * unit_ns);
        glDrawArrays(GL_TRIANGLES, 0, 3);

        fake_cost(5 * cpu_ns, 3 * unit_ns);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, data);
        fake_cost(cpu_ns, 4 * unit_ns);
        glGenerateMipmap(GL_TEXTURE_2D);

        fake_sleep(MS(1));
        swap();
        unit_ns += steady ? 0 : 1 + frame;
    }
}

/* Frame N is one draw of N + 1 ms, so a figure shows which frames went into it. */
void scenario_ramp(void)
{
    uint64_t frames = option("frames", 20);
    uint64_t first_use_ns = option("first_use_ns", 0);
    uint64_t loading_steps = option("loading_steps", 0), pause_ns = option("pause_ns", 0);
    uint64_t compile_ns = option("compile_ns", 0);
    GLuint program = create_program();
    glUseProgram(program);
    for (uint64_t step = 1; step <= loading_steps; step++) {
        fake_cost(step == loading_steps ? compile_ns : 0, MS(10));
        glDrawArrays(GL_TRIANGLES, 0, 3);
        fake_sleep(pause_ns);
    }
    for (uint64_t frame = 0; frame < frames; frame++) {
        draw_with(program, MS(frame + 1) + (frame ? 0 : first_use_ns));
        swap();
    }
}

/* With a flush first, the GPU really is idle between the two draws. */
void scenario_sleep_between_draws(void)
{
    bool flush = option("flush", false);
    glUseProgram(create_program());
    for (int frame = 0; frame < 10; frame++) {
        draw(MS(1));
        if (flush)
            glFlush();
        fake_sleep(MS(30));
        draw(MS(2));
        swap();
    }
}

static void read_back(void)
{
    fake_cost(0, US(250));
    glReadPixels(0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, data);
}

/* Each step draws, sleeps, and makes the call named by `end` twice: the second call has nothing to
 * end. Real frames may follow. */
void scenario_no_swap(void)
{
    uint64_t steps = option("steps", 20), swaps = option("swaps", 0);
    uint64_t first_ns = option("first_ns", MS(10));
    const char *end = text_option("end", "");
    void (*end_step)(void) = strcmp(end, "finish") == 0     ? glFinish
                             : strcmp(end, "flush") == 0    ? glFlush
                             : strcmp(end, "readback") == 0 ? read_back
                                                            : NULL;
    GLuint programs[] = {create_program(), create_program()};

    for (uint64_t step = 0; step < steps; step++) {
        draw_with(programs[0], MS(1));
        draw_with(programs[1], MS(2));
        fake_sleep(step ? MS(10) : first_ns);
        for (int i = 0; end_step && i < 2; i++)
            end_step();
    }
    for (uint64_t frame = 0; frame < swaps; frame++) {
        draw(MS(2));
        swap();
    }
    /* A closing glFinish would give frames to a program that should have none. */
    if (!end_step)
        make_current(NULL);
}

/* Two programs take turns for `draws` draws: the more draws, the more a frame costs to time. Their
 * costs in a frame can change halfway, and rise in every fourth frame, with no change in calls.
 * A third program can visit for `visit` frames, from halfway. */
void scenario_paced(void)
{
    uint64_t frames = option("frames", 4000), fourth_ns = option("fourth_ns", 0);
    uint64_t draws = option("draws", 2), later_draws = option("later_draws", draws);
    bool trade = option("trade_halfway", false), flush = option("flush", false);
    uint64_t visit = option("visit", 0);
    GLuint programs[] = {create_program(), create_program(), visit ? create_program() : 0};

    for (uint64_t frame = 0; frame < frames; frame++) {
        bool later = frame >= frames / 2;
        uint64_t pairs = (later ? later_draws : draws) / 2;
        uint64_t first_ns = later && trade ? MS(12) : MS(4), second_ns = MS(16) - first_ns;
        if (frame % 4 == 3)
            first_ns += fourth_ns;
        for (uint64_t pair = 0; pair < pairs; pair++) {
            draw_with(programs[0], first_ns / pairs);
            draw_with(programs[1], second_ns / pairs);
        }
        if (later && frame < frames / 2 + visit)
            draw_with(programs[2], MS(1));
        if (flush)
            glFlush();
        swap();
    }
}
