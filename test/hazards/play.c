/* Plays the scene with the API that its argument names, if any. The hazard is in how it is built,
 * or in what it runs with. */
#include "scene.h"

int main(int argc, char **argv)
{
#ifndef LINKED_TO_GL
    loader_use_egl();
#endif
    struct scene scene = scene_open(argc > 1 ? api_from_name(argv[1]) : API_COMPAT);
    scene_play(&scene);
    return 0;
}
