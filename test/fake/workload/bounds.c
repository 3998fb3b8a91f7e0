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

static GLuint stage, kept_program;

static void same_program(uint64_t index)
{
    const char *way = text_option("way", "relink");
    GLuint program = kept_program;
    if (!program) {
        program = glCreateProgram();
        glAttachShader(program, stage);
    }
    glLinkProgram(program);
    glUseProgram(program);
    if (strcmp(way, "label") == 0)
        glObjectLabel(GL_PROGRAM, program, -1, "wood");
    draw(US(10));
    if (strcmp(way, "relink") == 0)
        kept_program = program;
    else
        glDeleteProgram(program);
    if (index % 100 == 99)
        swap();
}

/* One shader is linked again and again, and at last another is used. `way` is relink, recreate, or
 * label to recreate it and label it after its first use. */
void scenario_same_program(void)
{
    stage = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(stage, 1, &(const char *){"void main() { paint(); }"}, NULL);
    glCompileShader(stage);
    repeat(same_program);
    draw_with(labelled_program("stone"), US(10));
    swap();
}

static void same_target(uint64_t index)
{
    /* Mesa, too, gives each a new name. */
    struct target target = {.framebuffer = (GLuint)index + 1, .texture = create_texture(64)};
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.texture, 0);
    draw(US(10));
    delete_target(target);
    if (index % 100 == 99)
        swap();
}

/* At last it makes one of another size. */
void scenario_same_target(void)
{
    repeat(same_target);
    create_target(32);
    draw(US(10));
    swap();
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
