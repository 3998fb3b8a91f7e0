/* Programs that do one thing very many times, and say how much memory that took. */
#include "workload.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Not getrusage, whose peak is inherited from the parent. */
static uint64_t peak_memory_kb(void)
{
    static const char key[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "r");
    EXPECT(status);
    uint64_t kb = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, key, strlen(key)) == 0)
            kb = strtoull(line + strlen(key), NULL, 10);
    fclose(status);
    EXPECT(kb > 0);
    return kb;
}

static void repeat(void (*step)(uint64_t index))
{
    uint64_t count = option("count", 1000), before_kb = peak_memory_kb();
    for (uint64_t index = 0; index < count; index++)
        step(index);
    print_fact("queries_held", fake_count(FAKE_LIVE_QUERIES));
    swap();
    glFinish();
    /* A sanitizer holds on to freed memory. */
    if (!SANITIZED)
        print_fact("growth_kb", peak_memory_kb() - before_kb);
}

static void one_frame(uint64_t index)
{
    draw(US(10));
    swap();
}

void scenario_many_frames(void)
{
    repeat(one_frame);
}

static void one_program(uint64_t index)
{
    GLuint program = create_program();
    draw_with(program, US(10));
    glDeleteProgram(program);
    if (index % 100 == 99)
        swap();
}

void scenario_many_programs(void)
{
    repeat(one_program);
}

static void one_context(uint64_t index)
{
    EGLContext home = eglGetCurrentContext(), context = create_context("core", 0, NULL);
    make_current(context);
    draw_with(create_program(), US(10));
    swap();
    glFinish();
    make_current(home);
    EXPECT(eglDestroyContext(display(), context));
}

void scenario_many_contexts(void)
{
    repeat(one_context);
}

static GLuint programs[2];

static void one_span(uint64_t index)
{
    draw_with(programs[index % 2], index % 2 ? US(3) : US(1));
}

/* The first swap keeps the long frame from being cut up by time. */
void scenario_many_draws(void)
{
    programs[0] = create_program();
    programs[1] = create_program();
    swap();
    repeat(one_span);
}

/* Dies without warning, after frames of one length. */
void scenario_killed(void)
{
    uint64_t frame_ns = option("frame_ns", MS(1));
    for (uint64_t frames = option("frames", 0); frames > 0; frames--) {
        draw(frame_ns);
        swap();
    }
    raise(SIGKILL);
}
