/* Plays each plugin in turn, and unloads it, so that the next may get its addresses. */
#include <dlfcn.h>

#include "check.h"
#include "loader.h"
#include "stage.h"

int main(int argc, char **argv)
{
    stage_open_loaded();
    for (int i = 1; i < argc; i++) {
        void *plugin = loader_open(argv[i]);
        void (*draw_frame)(void) = loader_symbol(plugin, "draw_frame");
        for (int frame = 0; frame < STAGE_FRAMES; frame++)
            draw_frame();
        CHECK(dlclose(plugin) == 0);
    }
    return 0;
}
