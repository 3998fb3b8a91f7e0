#include "loader.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#include "check.h"

static void *window_system_handle;
static void *gl_handle;
static void *(*proc_address)(const char *name);

void *loader_open(const char *library)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        FAIL(dlerror());
    return handle;
}

void *loader_symbol(void *handle, const char *name)
{
    void *symbol = dlsym(handle, name);
    if (!symbol)
        FAIL(name);
    return symbol;
}

void loader_use_handles(void *window_system, void *gl)
{
    window_system_handle = window_system;
    gl_handle = gl;
}

void loader_use_egl(void)
{
    loader_use_handles(loader_open("libEGL.so.1"), loader_open("libOpenGL.so.0"));
}

void loader_use_proc_address(void *get_proc_address)
{
    proc_address = get_proc_address;
}

void *loader_find(const char *name)
{
    if (proc_address) {
        void *function = proc_address(name);
        if (!function)
            FAIL(name);
        return function;
    }
    bool window_system = strncmp(name, "egl", 3) == 0 || strncmp(name, "glX", 3) == 0;
    return loader_symbol(window_system ? window_system_handle : gl_handle, name);
}
