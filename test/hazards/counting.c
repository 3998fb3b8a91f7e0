/* Occlusion queries around draws that cover different tiles. Each case prints the counts. */
#include "cases.h"
#include "scene.h"

enum {
    SIZE = 256,
    FRAMES = 12
};

static struct scene scene;
static GLuint query;

static void open_large_target(void)
{
    scene = scene_open(API_COMPAT);
    GLuint framebuffer, color;
    glGenRenderbuffers(1, &color);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIZE, SIZE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    glGenQueries(1, &query);
}

static void cover(GLuint program, int size)
{
    glUseProgram(program);
    glViewport(0, 0, size, size);
    scene_cover(1);
}

static void print_count(void)
{
    GLuint samples;
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    printf("%u\n", samples);
}

static void several_shaders(void)
{
    open_large_target();
    for (int frame = 0; frame < FRAMES; frame++) {
        glBeginQuery(GL_SAMPLES_PASSED, query);
        for (int i = 1; i <= 4; i++)
            cover(i % 2 ? scene.red : scene.green, SIZE / i);
        print_count();
        context_swap(&scene.context);
    }
}

static void across_frames(void)
{
    open_large_target();
    glBeginQuery(GL_SAMPLES_PASSED, query);
    for (int frame = 0; frame < FRAMES; frame++) {
        cover(scene.red, SIZE);
        cover(scene.green, SIZE / 2);
        context_swap(&scene.context);
    }
    print_count();
}

static void one_shader_each(void)
{
    open_large_target();
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 1; i <= 2; i++) {
            glBeginQuery(GL_SAMPLES_PASSED, query);
            cover(i % 2 ? scene.red : scene.green, SIZE / i);
            print_count();
        }
        context_swap(&scene.context);
    }
    glFinish();
}

CASES_MAIN(CASE(several_shaders), CASE(across_frames), CASE(one_shader_each))
