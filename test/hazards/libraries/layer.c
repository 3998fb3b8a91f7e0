/* GL on top of GL, in the manner of ANGLE: it exports GL's names, finds the system's functions
 * for itself, and turns one draw into two. What it does not define comes from its dependencies. */
#include <EGL/egl.h>
#include <stdlib.h>
#include <string.h>

#include "gl.h"

static struct {
    __typeof__(glDrawArrays) *draw_arrays;
    __typeof__(eglSwapBuffers) *swap_buffers;
    __typeof__(eglMakeCurrent) *make_current;
    __typeof__(eglGetProcAddress) *get_proc_address;
} below;
static int draws, swaps;

static void look_below(void)
{
    void *egl = loader_open("libEGL.so.1");
    below.get_proc_address = loader_symbol(egl, "eglGetProcAddress");
    below.make_current = loader_symbol(egl, "eglMakeCurrent");
    below.swap_buffers = (void *)below.get_proc_address("eglSwapBuffers");
    below.draw_arrays = loader_symbol(loader_open("libOpenGL.so.0"), "glDrawArrays");
}

/* Whether its lookups come before the program's or after decides what an interposer sees first. */
__attribute__((constructor)) static void load(void)
{
    if (getenv("LAYER_LOOKS_EARLY"))
        look_below();
}

__attribute__((destructor)) static void unload(void)
{
    if (draws || swaps)
        printf("layer: %d draws, %d swaps\n", draws, swaps);
}

EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context)
{
    if (!below.make_current)
        look_below();
    return below.make_current(display, draw, read, context);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
    draws++;
    below.draw_arrays(mode, first, 0);
    below.draw_arrays(mode, first, count);
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
    swaps++;
    return below.swap_buffers(display, surface);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name)
{
    if (strcmp(name, "glDrawArrays") == 0)
        return (void *)glDrawArrays;
    if (strcmp(name, "eglSwapBuffers") == 0)
        return (void *)eglSwapBuffers;
    if (strcmp(name, "eglMakeCurrent") == 0)
        return (void *)eglMakeCurrent;
    if (strcmp(name, "eglGetProcAddress") == 0)
        return (void *)eglGetProcAddress;
    /* Unlike libglvnd, a layer has no stub for what it does not support. */
    if (strcmp(name, "glDispatchCompute") == 0)
        return NULL;
    if (!below.get_proc_address)
        look_below();
    return below.get_proc_address(name);
}
