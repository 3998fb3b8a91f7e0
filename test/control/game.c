/* Draws until its input ends, and obeys one-letter orders from there. It confirms each with a line
 * that holds the letter, the number of frames swapped so far, and its process id.
 *
 *   s  stand still until the next order    r  run on             u  run on without pauses
 *   h  hitch once                          m  make many groups   f  fork
 *   c  close all sockets                   d  put a pipe of its own in their place
 */
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "scene.h"

enum {
    CROWD = 3000,
    HITCH_US = 400000
};

static struct scene scene;
static unsigned long frames;
static int pause_ms = 2;

static void draw_frame(void)
{
    CALL(glPushDebugGroup)(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "world");
    scene_draw(&scene);
    CALL(glPopDebugGroup)();
    context_swap(&scene.context);
    frames++;
}

/* Enough names that replaying them takes a watcher several turns. */
static void draw_crowd(void)
{
    for (int i = 0; i < CROWD; i++) {
        char name[128];
        snprintf(name, sizeof name, "crowd %0100d", i);
        CALL(glPushDebugGroup)(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
        CALL(glClear)(GL_COLOR_BUFFER_BIT);
        CALL(glPopDebugGroup)();
    }
}

/* Only sockets, since a hardware driver needs its devices. Returns how many there were. */
static int replace_sockets(int replacement)
{
    int count = 0;
    for (int fd = STDERR_FILENO + 1; fd < 1024; fd++) {
        struct stat status;
        if (fstat(fd, &status) != 0 || !S_ISSOCK(status.st_mode))
            continue;
        CHECK(replacement < 0 ? close(fd) == 0 : dup2(replacement, fd) == fd);
        count++;
    }
    return count;
}

static void check_child_has_no_socket(void)
{
    pid_t child = fork();
    if (child == 0)
        _exit(replace_sockets(-1));
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

int main(void)
{
    int own[2];
    CHECK(pipe(own) == 0);
    scene = scene_open(API_COMPAT);
    CALL(glObjectLabel)(GL_PROGRAM, scene.red, -1, "red");
    CALL(glObjectLabel)(GL_PROGRAM, scene.green, -1, "green");
    draw_frame();
    for (char order = 'r';;) {
        if (order == 'f')
            check_child_has_no_socket();
        else if (order == 'c' || order == 'd')
            CHECK(replace_sockets(order == 'c' ? -1 : own[1]) > 0);
        else if (order == 'm')
            draw_crowd();
        else if (order == 'h')
            usleep(HITCH_US);
        else if (order == 'u')
            pause_ms = 0;
        printf("%c %lu %d\n", order, frames, getpid());
        fflush(stdout);
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        while (order != 's' && poll(&input, 1, pause_ms) == 0)
            draw_frame();
        if (read(STDIN_FILENO, &order, 1) != 1)
            break;
    }
    CHECK(poll(&(struct pollfd){.fd = own[0], .events = POLLIN}, 1, 0) == 0);
    CHECK_GL_ERROR(GL_NO_ERROR);
}
