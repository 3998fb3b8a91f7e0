/* Exports things that are named like GL functions and are not, as home-made loaders do. A call
 * to one of the variables crashes, and so does one to the functions. */
#include <stdlib.h>

void *glClear, *glUseProgram, *glFinish, *glGetString, *glGenQueries, *eglSwapBuffers;

void glDrawArrays(void)
{
    abort();
}

void glGetIntegerv(void)
{
    abort();
}

void eglGetCurrentContext(void)
{
    abort();
}
