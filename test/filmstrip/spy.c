/* Loaded after libfips, it prints the readbacks and waits that libfips makes. */
#include <EGL/egl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "gl.h"

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* libfips takes its functions from the library that has these two. */
EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context)
{
    return NEXT(eglMakeCurrent)(display, draw, read, context);
}

EGLContext eglGetCurrentContext(void)
{
    return NEXT(eglGetCurrentContext)();
}

static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                        void *pixels)
{
    printf("read %dx%d to %s\n", width, height, pixels ? "memory" : "a buffer");
    if (getenv("SPY_REFUSES"))
        type = GL_UNSIGNED_SHORT_5_6_5; /* which does not go with GL_RGBA */
    ((__typeof__(read_pixels) *)NEXT(eglGetProcAddress)("glReadPixels"))(x, y, width, height,
                                                                         format, type, pixels);
}

static GLenum wait_for(GLsync fence, GLbitfield flags, GLuint64 timeout)
{
    puts(timeout ? "wait" : "poll");
    return ((__typeof__(wait_for) *)NEXT(eglGetProcAddress)("glClientWaitSync"))(fence, flags,
                                                                                 timeout);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name)
{
    if (strcmp(name, "glReadPixels") == 0)
        return (void (*)(void))read_pixels;
    return strcmp(name, "glClientWaitSync") == 0 ? (void (*)(void))wait_for
                                                 : NEXT(eglGetProcAddress)(name);
}
