/* Goes through the dlsym stub, which is written once per processor. With an argument, is killed. */
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>

#include "fake.h"

int main(int argc, char **argv)
{
    void *driver = dlopen("libfakegl.so", RTLD_NOW);
    __typeof__(glDrawArrays) *draw = (__typeof__(draw))dlsym(driver, "glDrawArrays");
    /* libfips comes next after the program, so only an answer made for this caller finds its
     * dlclose. */
    if (!draw || dlsym(RTLD_NEXT, "dlclose") != dlsym(RTLD_DEFAULT, "dlclose"))
        return EXIT_FAILURE;

    EGLDisplay display = eglGetDisplay(NULL);
    eglBindAPI(EGL_OPENGL_API);
    EGLSurface surface = eglCreatePbufferSurface(display, NULL, NULL);
    eglMakeCurrent(display, surface, surface,
                   eglCreateContext(display, NULL, NULL,
                                    (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3,
                                               EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE}));
    fake_cost(0, 1000);
    for (int frame = 0; frame < 10; frame++) {
        draw(GL_TRIANGLES, 0, 3);
        eglSwapBuffers(display, surface);
    }
    glFinish();
    if (argc > 1)
        raise(SIGKILL);
    return fake_count(FAKE_INVALID_CALLS) ? EXIT_FAILURE : EXIT_SUCCESS;
}
