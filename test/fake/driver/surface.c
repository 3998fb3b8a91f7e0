/* One pbuffer of no size, and a few windows. All last until exit. */
#include "driver.h"

enum {
    MOST_WINDOWS = 8
};

static struct surface pbuffer = {.swap_interval = 1};
static struct surface windows[MOST_WINDOWS];

struct surface *surface_find(EGLSurface handle)
{
    for (int i = 0; i < MOST_WINDOWS; i++)
        if (handle == &windows[i])
            return handle;
    return &pbuffer;
}

EGLSurface eglCreatePbufferSurface(EGLDisplay display, EGLConfig config, const EGLint *attributes)
{
    return &pbuffer;
}

/* There is no window system, so the native window is just the length of its side. */
EGLSurface eglCreateWindowSurface(EGLDisplay display, EGLConfig config, uintptr_t window,
                                  const EGLint *attributes)
{
    static atomic_uint created;
    unsigned index = created++;
    if (index >= MOST_WINDOWS)
        return NULL;
    windows[index].width = windows[index].height = window;
    windows[index].swap_interval = 1;
    return &windows[index];
}

EGLBoolean eglQuerySurface(EGLDisplay display, EGLSurface handle, EGLint what, EGLint *value)
{
    if (!handle || (what != EGL_WIDTH && what != EGL_HEIGHT)) {
        invalid_call(__func__, "no such surface or state");
        return false;
    }
    const struct surface *surface = surface_find(handle);
    *value = what == EGL_WIDTH ? surface->width : surface->height;
    return true;
}

EGLSurface eglGetCurrentSurface(EGLint which)
{
    const struct context *context = current_context();
    return context ? context->surface : NULL;
}

EGLBoolean eglSwapInterval(EGLDisplay display, EGLint interval)
{
    struct context *context = enter(__func__, ANY_API);
    if (!context || !require(context, context->surface != NULL, "no current surface"))
        return false;
    context->surface->swap_interval = interval > 0 ? interval : 0;
    return true;
}
