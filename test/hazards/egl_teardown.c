/* The ways to lose a context that only EGL has. */
#include <EGL/egl.h>

#include "cases.h"
#include "scene.h"

static void release_thread(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    CHECK(eglReleaseThread());
    scene_cover(1);
    CHECK(context_bind(&scene.context));
    scene_play(&scene);
}

/* Destroys every context of the display, with no call to eglDestroyContext. */
static void terminate_and_start_again(void)
{
    for (int i = 0; i < 3; i++) {
        struct scene scene = scene_open(API_COMPAT);
        scene_play(&scene);
        CHECK(eglTerminate(scene.context.display));
        context_unbind(&scene.context);
    }
}

/* Every EGL call resets the error, so an interposer can make none after one that failed. */
static void errors_reach_the_program(void)
{
    struct scene scene = scene_open(API_COMPAT);
    const struct context *context = &scene.context;
    scene_play(&scene);
    CHECK(!eglMakeCurrent(context->display, (EGLSurface)context->surface, NULL, context->handle));
    CHECK(eglGetError() == EGL_BAD_MATCH);
    CHECK(!eglDestroyContext(context->display, EGL_NO_CONTEXT));
    CHECK(eglGetError() == EGL_BAD_CONTEXT);
    scene_play(&scene);
}

CASES_MAIN(CASE(release_thread), CASE(terminate_and_start_again), CASE(errors_reach_the_program))
