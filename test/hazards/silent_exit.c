/* Ends, in a forked child and then in the parent, in the middle of a frame and with GL forbidden.
 *
 * Every GL function of libglvnd jumps through a table that a thread-local variable points to. With
 * that pointer cleared, any GL call crashes, whichever way its caller found the function. */
#include <sys/wait.h>

#include "scene.h"

void late_call(void (*function)(void));

static void **dispatch;
static void *table;

/* Runs after the interposer's exit and before libEGL's, which may use the table. */
static void allow_gl(void)
{
    *dispatch = table;
}

int main(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    glClear(GL_COLOR_BUFFER_BIT);

    dispatch = loader_symbol(loader_open("libGLdispatch.so.0"), "_glapi_tls_Current");
    table = *dispatch;
    *dispatch = NULL;
    late_call(allow_gl);

    pid_t child = fork();
    int status = 0;
    CHECK(child == 0 || waitpid(child, &status, 0) == child);
    CHECK(status == 0);
    return 0;
}
