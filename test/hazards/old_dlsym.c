/* Finds GL through the dlsym that programs built before glibc 2.34 are bound to. */
#include <dlfcn.h>
#include <string.h>

#include "scene.h"

__asm__(".symver dlsym, dlsym@GLIBC_2.2.5");

static void *find(const char *name)
{
    return dlsym(loader_open(strncmp(name, "egl", 3) == 0 ? "libEGL.so.1" : "libOpenGL.so.0"),
                 name);
}

int main(void)
{
    loader_use_proc_address(find);
    scene_run();
    return 0;
}
