/* A plugin that is linked to GL, for a host that is not. */
#include <dlfcn.h>

#include "scene.h"

const int exported_by_plugin = 1;

void plugin_run(void)
{
    scene_run();
}

void plugin_call_without_context(void)
{
    CHECK(context_proc_address("glClear"));
    scene_cover(1);
}

/* RTLD_DEFAULT searches the caller's own scope too, which nobody else can see. */
void plugin_look_up_own_scope(void)
{
    CHECK(dlsym(RTLD_DEFAULT, "exported_by_plugin") == &exported_by_plugin);
    CHECK(dlsym(RTLD_DEFAULT, "glViewport"));

    struct scene scene = scene_open(API_COMPAT);
    __typeof__(glDrawPixels) *draw_pixels = dlsym(RTLD_DEFAULT, "glDrawPixels");
    CHECK(draw_pixels);
    draw_pixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &(GLuint){0});
    scene_play(&scene);
}

/* The host's hook runs while this thread holds the dynamic loader's lock. */
__attribute__((constructor)) static void announce_load(void)
{
    void (*hook)(void) = dlsym(RTLD_DEFAULT, "host_plugin_loading");
    if (hook)
        hook();
}
