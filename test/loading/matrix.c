/* Plays the scene by one route into GL. How it is linked and these options pick the route:
 *
 *   -a API                    compat, core, gles2 or gles3
 *   -p x11|wayland            draw to a window through EGL, instead of a pbuffer
 *   -s FUNCTION               swap with damage
 *   -w LIBRARY -g LIBRARY     dlopen these for the window system and for GL
 *   -f FUNCTION               find everything through this *GetProcAddress of the -w library
 */
#include <string.h>

#include "scene.h"

#ifdef LINKED_PROC_ADDRESS
void *LINKED_PROC_ADDRESS(const char *name);
#endif

static void load(const char *window_system, const char *gl, const char *proc_address)
{
#ifdef LINKED_PROC_ADDRESS
    loader_use_proc_address(LINKED_PROC_ADDRESS);
#endif
    if (proc_address)
        loader_use_proc_address(loader_symbol(loader_open(window_system), proc_address));
    else if (window_system)
        loader_use_handles(loader_open(window_system), loader_open(gl));
}

int main(int argc, char **argv)
{
    struct context_options options = {0};
    struct window window;
    const char *window_system = NULL, *gl = NULL, *proc_address = NULL;

    for (int option; (option = getopt(argc, argv, "a:p:s:w:g:f:")) != -1;) {
        switch (option) {
        case 'a':
            options.api = api_from_name(optarg);
            break;
        case 'p':
            window = strcmp(optarg, "x11") == 0 ? window_open_x11(0) : window_open_wayland();
            options.window = &window;
            break;
        case 's':
            options.swap_with_damage = optarg;
            break;
        case 'w':
            window_system = optarg;
            break;
        case 'g':
            gl = optarg;
            break;
        case 'f':
            proc_address = optarg;
            break;
        default:
            FAIL("unknown option");
        }
    }

    load(window_system, gl, proc_address);
    struct scene scene = scene_open_with(options);
    scene_play(&scene);
    context_unbind(&scene.context);
    context_destroy(&scene.context);
    return 0;
}
