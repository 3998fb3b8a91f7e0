/* Another interposer, which counts the draws and swaps that pass through it. It chains with
 * RTLD_NEXT. With HOOK_DLSYM it also catches dlsym, as MangoHud and the Steam overlay do. */
#include <EGL/egl.h>
#include <dlfcn.h>
#include <string.h>

#include "gl.h"

static __typeof__(glDrawArrays) *next_draw_arrays;
static __typeof__(eglSwapBuffers) *next_swap_buffers;
static int draws, swaps;

#ifdef HOOK_DLSYM
static void *libc_dlsym(void *handle, const char *name)
{
    __typeof__(dlsym) *function = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    CHECK(function);
    /* Not a tail call, which would make RTLD_NEXT relative to our caller. */
    void *volatile symbol = function(handle, name);
    return symbol;
}

static void *next_dlsym(void *handle, const char *name)
{
    __typeof__(dlsym) *next = libc_dlsym(RTLD_NEXT, "dlsym");
    void *volatile symbol = next(handle, name);
    return symbol;
}

void *dlsym(void *restrict handle, const char *restrict name)
{
    void *symbol = next_dlsym(handle, name);
    if (symbol && symbol != glDrawArrays && strcmp(name, "glDrawArrays") == 0) {
        next_draw_arrays = symbol;
        return glDrawArrays;
    }
    if (symbol && symbol != eglSwapBuffers && strcmp(name, "eglSwapBuffers") == 0) {
        next_swap_buffers = symbol;
        return eglSwapBuffers;
    }
    return symbol;
}
#else
#define next_dlsym dlsym
#endif

void glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
    if (!next_draw_arrays)
        next_draw_arrays = next_dlsym(RTLD_NEXT, "glDrawArrays");
    CHECK(next_draw_arrays);
    draws++;
    next_draw_arrays(mode, first, count);
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
    if (!next_swap_buffers)
        next_swap_buffers = next_dlsym(RTLD_NEXT, "eglSwapBuffers");
    CHECK(next_swap_buffers);
    swaps++;
    return next_swap_buffers(display, surface);
}

__attribute__((destructor)) static void unload(void)
{
    if (draws || swaps)
        printf("overlay: %d draws, %d swaps\n", draws, swaps);
}
