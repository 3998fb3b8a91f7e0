/* Frames for the hardware counters. test_vendor_counters.py has the figures that they should give.
 */
#include "workload.h"

static void draw_busy(GLuint program, uint64_t gpu_ns, unsigned busy_percent)
{
    fake_busy(busy_percent);
    draw_with(program, gpu_ns);
}

static void use_own_monitor(void)
{
    GLuint handle, counter = 100;
    EGLContext home = eglGetCurrentContext();
    glFinish();
    if (option("own_context", false))
        make_current(create_context("core", 0, NULL));
    if (fake_settings()->vendors & FAKE_INTEL) {
        glCreatePerfQueryINTEL(3, &handle);
        glBeginPerfQueryINTEL(handle);
    } else {
        glGenPerfMonitorsAMD(1, &handle);
        glSelectPerfMonitorCountersAMD(handle, true, 0, 1, &counter);
        glBeginPerfMonitorAMD(handle);
    }
    make_current(home);
}

void scenario_vendor_counters(void)
{
    GLuint first = create_program(), second = create_program(), rare = create_program();
    uint64_t frames = option("frames", 40), own_from = option("own_from", UINT64_MAX);
    GLenum error = option("error", 0);
    for (uint64_t frame = 0; frame < frames; frame++) {
        if (frame == own_from)
            use_own_monitor();
        if (error)
            fake_raise(error);
        draw_busy(first, US(300), 80);
        draw_busy(second, US(50), 10);
        draw_busy(second, US(50), 10);
        draw_busy(second, US(50), 10);
        draw_busy(first, US(100), 40);
        if (frame % 2)
            draw_busy(rare, US(20), 100);
        swap();
        EXPECT(glGetError() == error && glGetError() == 0);
    }
}
