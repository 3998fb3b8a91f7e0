/* The constructors of a program's own libraries run before those of preloaded ones. */
#include "scene.h"

static bool drawn;

bool early_has_drawn(void)
{
    return drawn;
}

__attribute__((constructor)) static void draw_early(void)
{
#ifndef LINKED_TO_GL
    loader_use_egl();
#endif
    scene_run();
    drawn = true;
}
