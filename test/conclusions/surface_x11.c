#include <X11/Xlib.h>

#include "surface.h"

static void resize(uintptr_t window, int side)
{
    XResizeWindow(window_x11_display(), window, side, side);
    XSync(window_x11_display(), False);
}

struct context surface_open(int side)
{
#ifdef WITH_EGL
    struct window native = window_open_x11(0);
    resize(native.handle, side);
    return context_create((struct context_options){.window = &native});
#else
    struct context window = context_create((struct context_options){0});
    resize(window.surface, side);
    return window;
#endif
}

void surface_swap(const struct context *surface)
{
    context_swap(surface);
}
