/* Another interposer, which counts the draws and swaps that pass through it. It chains with
 * RTLD_NEXT. With HOOK_DLSYM it also catches dlsym, as MangoHud and the Steam overlay do. */
#include <EGL/egl.h>
#include <dlfcn.h>
#include <stdbool.h>

#include "gl.h"

static __typeof__(glDrawArrays) *next_draw_arrays;
static __typeof__(eglSwapBuffers) *next_swap_buffers;
static int draws, swaps;

#ifdef HOOK_DLSYM
/* AddressSanitizer calls dlsym before its own strcmp is ready. */
static bool equal(const char *a, const char *b)
{
    for (; *a && *a == *b; a++)
        b++;
    return *a == *b;
}

static __typeof__(dlsym) *find_next_dlsym(void)
{
    __typeof__(dlsym) *libc_dlsym = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    CHECK(libc_dlsym);
    __typeof__(dlsym) *next = libc_dlsym(RTLD_NEXT, "dlsym");
    CHECK(next);
    return next;
}

#define next_dlsym find_next_dlsym()

void *dlsym(void *restrict handle, const char *restrict name)
{
    bool draw = equal(name, "glDrawArrays");
    /* The optimiser makes this a tail call, which keeps RTLD_NEXT relative to our caller. */
    if (!draw && !equal(name, "eglSwapBuffers"))
        return next_dlsym(handle, name);

    void *symbol = next_dlsym(handle, name);
    void *own = draw ? (void *)glDrawArrays : (void *)eglSwapBuffers;
    if (!symbol || symbol == own)
        return symbol;
    if (draw)
        next_draw_arrays = symbol;
    else
        next_swap_buffers = symbol;
    return own;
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
