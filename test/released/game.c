/* Usage: game FRAMES [swap|marker|finish|none [WATER_MS]]
 *
 * A user's program on the fake driver, built against each release's fips.h. With 0 frames it draws
 * until its input ends. Its figures are pinned, so it may gain modes but must not change these. */
#include <fips.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "fake.h"

enum {
    MS = 1000000,
    CALL_NS = 20000,
    PAUSE_MS = 5
};

static GLuint terrain, water;

static GLuint create_program(void)
{
    GLuint program = glCreateProgram();
    glLinkProgram(program);
    return program;
}

static void draw(GLuint program, uint64_t gpu_ms)
{
    glUseProgram(program);
    fake_cost(CALL_NS, gpu_ms * MS);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* Regions record their place, which must depend neither on the build folder nor on edits above. */
#line 100 "game.c"
static __attribute__((noinline)) void draw_frame(uint64_t water_ms)
{
    fake_cost(CALL_NS, MS);
    glClear(GL_COLOR_BUFFER_BIT);
    FIPS_REGION_BEGIN("landscape");
    draw(terrain, 2);
    draw(terrain, 2);
    FIPS_REGION_BEGIN("lake");
    draw(water, water_ms);
    FIPS_REGION_END();
    FIPS_REGION_END();
    fake_sleep(MS);
}

static bool input_is_open(void)
{
    return poll(&(struct pollfd){.events = POLLIN}, 1, PAUSE_MS) == 0;
}

int main(int argc, char **argv)
{
    unsigned long frames = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    const char *end = argc > 2 ? argv[2] : "swap";
    uint64_t water_ms = argc > 3 ? strtoul(argv[3], NULL, 10) : 10;
    fake_settings()->vendors = FAKE_INTEL;
    fake_settings()->query_cpu_ns = MS / 10; /* Too dear to time every frame by default. */

    EGLDisplay display = eglGetDisplay(NULL);
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    EGLSurface surface = eglCreatePbufferSurface(display, NULL, NULL);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 6, EGL_NONE};
    eglMakeCurrent(display, surface, surface, eglCreateContext(display, NULL, NULL, version));
    terrain = create_program();
    water = create_program();

    for (unsigned long frame = 0; frames ? frame < frames : input_is_open(); frame++) {
        draw_frame(water_ms);
        if (strcmp(end, "swap") == 0)
            eglSwapBuffers(display, surface);
        else if (strcmp(end, "marker") == 0)
            FIPS_FRAME_END();
        else if (strcmp(end, "finish") == 0)
            glFinish();
    }
    if (strcmp(end, "none") != 0)
        glFinish();
    return fake_count(FAKE_INVALID_CALLS) > 0;
}
