/* Plays the scene on the GL-on-GL layer that its argument names. */
#include "cases.h"
#include "scene.h"

static void through_dlsym(void)
{
    void *layer = loader_open(case_argument);
    loader_use_handles(layer, layer);
    scene_run();
}

static void through_proc_address(void)
{
    void *(*get_proc_address)(const char *name) =
        loader_symbol(loader_open(case_argument), "eglGetProcAddress");
    CHECK(!get_proc_address("glDispatchCompute"));
    loader_use_proc_address(get_proc_address);
    scene_run();
}

CASES_MAIN(CASE(through_dlsym), CASE(through_proc_address))
