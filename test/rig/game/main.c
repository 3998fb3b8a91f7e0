/* A steady game for the simulated GPU. It prints what its frames truly cost. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fcntl.h>
#include <gbm.h>
#include <stdlib.h>

#include "base/clock.h"
#include "context.h"
#include "game/frame.h"
#include "game/truth.h"
#include "gl.h"

enum {
    SIDE = 256
};

/* A window that needs no display server. */
static struct window open_gbm_window(void)
{
    /* GBM insists on a character device, though it passes none to a software driver. It complains
     * of two drivers that it tries before the rig; the rig's own messages bypass this stream. */
    FILE *kept = stderr;
    CHECK(stderr = fopen("/dev/null", "we"));
    struct gbm_device *device = gbm_create_device(open("/dev/null", O_RDWR | O_CLOEXEC));
    fclose(stderr);
    stderr = kept;
    if (!device)
        FAIL("GBM did not load the rig; see test/gpu_rig.py");

    struct gbm_surface *surface =
        gbm_surface_create(device, SIDE, SIDE, GBM_FORMAT_XRGB8888, GBM_BO_USE_RENDERING);
    CHECK(surface);
    return (struct window){EGL_PLATFORM_GBM_KHR, device, (uintptr_t)surface};
}

int main(int argc, char **argv)
{
    const struct options options = options_parse(argc, argv);
    struct window window = options.x11 ? window_open_x11(0) : open_gbm_window();
    struct context context =
        context_create((struct context_options){.api = API_CORE, .window = &window});
    CHECK(context_bind(&context));
    /* The rig's display takes no notice, but a profiler may. */
    const char *hz = getenv("RIG_HZ");
    CHECK(eglSwapInterval(context.display, hz && strtod(hz, NULL) > 0));
    frame_prepare(&options);

    for (int frame = 0; frame < options.warm_up; frame++) {
        frame_draw(&options);
        context_swap(&context);
    }
    truth_begin();
    uint64_t end_ns = now_ns() + options.seconds * SECOND_NS;
    for (int frame = options.warm_up; options.seconds ? now_ns() < end_ns : frame < options.frames;
         frame++) {
        frame_draw(&options);
        context_swap(&context);
        truth_end_frame();
    }
    truth_print();
    CHECK_GL_ERROR(GL_NO_ERROR);
    return 0;
}
