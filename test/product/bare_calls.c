/* Goes through the lanes of calls with no hooks, which are written once per processor: unbound,
 * bound, and in a frame that lists its calls. It also keeps the CPU busy, for the launcher to
 * sample. */
#include <dlfcn.h>
#include <stdlib.h>

#include "bare_driver.h"
#include "fake.h"

static __attribute__((noinline)) void spin(void)
{
    for (volatile int i = 0; i < 3000000; i++)
        continue;
}

int main(void)
{
    EGLDisplay display = eglGetDisplay(NULL);
    eglBindAPI(EGL_OPENGL_API);
    EGLSurface surface = eglCreatePbufferSurface(display, NULL, NULL);
    eglMakeCurrent(display, surface, surface,
                   eglCreateContext(display, NULL, NULL,
                                    (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3,
                                               EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE}));
    __typeof__(glGetTextureHandleARB) *handle_of =
        (__typeof__(handle_of))dlsym(RTLD_DEFAULT, "glGetTextureHandleARB");
    fake_cost(0, 1000);
    for (int frame = 0; frame < 60; frame++) {
        glMapGrid2d(1, 2, 3, 4, 5, 6);
        if (bare_sum != 654321 || handle_of(9) != (9ULL << 40 | 7))
            return EXIT_FAILURE;
        glMap2f(1, 2, 3, 4, 5, 6, 7, 8, 9, &(float){1});
        if (bare_sum != 1987654321)
            return EXIT_FAILURE;
        spin();
        glDrawArrays(GL_TRIANGLES, 0, 3);
        eglSwapBuffers(display, surface);
    }
    return EXIT_SUCCESS;
}
