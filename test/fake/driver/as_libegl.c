/* What else libepoxy and `fips counters` need, for a test to use the driver as libEGL and libGL. */
#include "fake.h"

#include <stdlib.h>

__attribute__((constructor)) static void choose_vendor(void)
{
    const char *vendors = getenv("FAKE_VENDORS");
    fake_settings()->vendors = vendors ? (unsigned)strtoul(vendors, NULL, 10) : 0;
}

const char *eglQueryString(EGLDisplay display, EGLint what)
{
    return what == EGL_VERSION ? "1.5" : "";
}

EGLBoolean eglQueryContext(EGLDisplay display, EGLContext context, EGLint what, EGLint *value)
{
    *value = EGL_OPENGL_API;
    return true;
}

EGLBoolean eglChooseConfig(EGLDisplay display, const EGLint *wanted, EGLConfig *configs,
                           EGLint room, EGLint *count)
{
    *configs = NULL;
    *count = 1;
    return true;
}

/* Real drivers give their newest version, whatever was asked. */
EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext share,
                            const EGLint *attributes)
{
    static const EGLint newest[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 6,
                                    EGL_NONE};
    __typeof__(eglCreateContext) *create =
        (__typeof__(create))eglGetProcAddress("eglCreateContext");
    return create(display, config, share, newest);
}

EGLContext glXGetCurrentContext(void)
{
    return NULL;
}
