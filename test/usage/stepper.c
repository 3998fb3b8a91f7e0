/* Usage: stepper RENDERER
 *
 * A program on the fake driver that prints its process id, then obeys and answers lines of input:
 *
 *     start LATENCY            make a context, whose results come that many swaps late
 *     frames COUNT GPU_MS MS   draw frames that take MS, of which the GPU works GPU_MS
 *     work MS MIB              use that much real CPU time and memory (up to 1 GiB)
 *     close                    close all descriptors but the first three
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "fake.h"

enum {
    MAX_BALLAST_MIB = 1024
};

static const uint64_t ms = 1000000;
static EGLDisplay display;
static EGLSurface surface;
static char *volatile ballast;

static void start(unsigned latency)
{
    fake_settings()->latency_frames = latency;
    display = eglGetDisplay(NULL);
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_NONE};
    surface = eglCreatePbufferSurface(display, NULL, NULL);
    eglMakeCurrent(display, surface, surface, eglCreateContext(display, NULL, NULL, version));
}

static void draw_frames(unsigned count, unsigned gpu_ms, unsigned frame_ms)
{
    for (unsigned i = 0; i < count; i++) {
        fake_sleep((frame_ms - gpu_ms) * ms);
        fake_cost(0, gpu_ms * ms);
        glClear(GL_COLOR_BUFFER_BIT);
        eglSwapBuffers(display, surface);
    }
}

static void work(unsigned cpu_ms, unsigned mib)
{
    clock_t end = clock() + (clock_t)cpu_ms * (CLOCKS_PER_SEC / 1000);
    if (mib && mib <= MAX_BALLAST_MIB && (ballast = malloc((size_t)mib << 20)))
        memset(ballast, 1, (size_t)mib << 20);
    while (clock() < end)
        for (volatile int i = 0; i < 100000; i++)
            continue;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    fake_settings()->renderer = argv[1];
    setlinebuf(stdout);
    printf("%d\n", getpid());
    unsigned a, b, c;
    for (char line[64]; fgets(line, sizeof line, stdin); puts("ok")) {
        if (sscanf(line, "start %u", &a) == 1)
            start(a);
        else if (sscanf(line, "frames %u %u %u", &a, &b, &c) == 3)
            draw_frames(a, b, c);
        else if (sscanf(line, "work %u %u", &a, &b) == 2)
            work(a, b);
        else if (strcmp(line, "close\n") == 0)
            closefrom(3);
        else
            return 2;
    }
    return fake_count(FAKE_INVALID_CALLS) > 0;
}
