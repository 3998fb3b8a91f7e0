/* Programs that fork, move, or end in unusual ways. */
#include <EGL/egl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "cases.h"
#include "scene.h"

void late_call(void (*function)(void));

static struct scene scene;

static void open_and_play(void)
{
    scene = scene_open(API_COMPAT);
    scene_play(&scene);
}

static void in_child(void (*function)(void))
{
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        function();
        exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void do_nothing(void)
{
}

/* The child has none of the driver's threads, so a GL call that waits for them would hang. */
static void fork_in_mid_frame(void)
{
    open_and_play();
    scene_draw(&scene);
    in_child(do_nothing);
    context_swap(&scene.context);
    glFinish();
}

static void fork_before_gl(void)
{
    in_child(scene_run);
    scene_run();
}

static void change_directory(void)
{
    CHECK(chdir(case_argument) == 0);
    open_and_play();
    CHECK(chdir(case_argument) == 0);
    scene_play(&scene);
}

/* A capture may lag by 100 ms, and catches up at the next frame. */
static void play_and_let_capture_catch_up(void)
{
    open_and_play();
    usleep(110 * 1000);
    scene_draw(&scene);
    context_swap(&scene.context);
}

static void end_by_immediate_exit(void)
{
    play_and_let_capture_catch_up();
    _exit(3);
}

static void end_by_exec(void)
{
    play_and_let_capture_catch_up();
    execlp("sh", "sh", "-c", "exit 4", (char *)NULL);
    FAIL("exec");
}

static void end_by_crash(void)
{
    CHECK(setrlimit(RLIMIT_CORE, &(struct rlimit){0}) == 0);
    play_and_let_capture_catch_up();
    abort();
}

static void end_by_kill(void)
{
    play_and_let_capture_catch_up();
    raise(SIGKILL);
}

/* Mesa 26 closes the display early in exit. This is printed, to be compared with a bare run's. */
static const char *swap_outcome = "every swap worked";

/* Reads no pixels: that uses a table which Mesa has freed by then, with or without fips. */
static void draw_during_exit(void)
{
    scene_draw(&scene);
    if (!eglSwapBuffers(scene.context.display, (EGLSurface)scene.context.surface))
        swap_outcome = "a swap failed";
    glFinish();
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    CHECK((GLuint)program == scene.green);
    CHECK_GL_ERROR(GL_NO_ERROR);
}

static void play_late(void)
{
    draw_during_exit();
    printf("played in a destructor; %s\n", swap_outcome);
}

static void draw_from_late_destructor(void)
{
    open_and_play();
    late_call(play_late);
}

static pthread_t painter;
static atomic_int plays;
static atomic_bool stop;

static void *paint(void *unused)
{
    open_and_play();
    while (!stop) {
        draw_during_exit();
        plays++;
    }
    return unused;
}

static void await_plays(int count)
{
    for (int target = plays + count; plays < target;)
        usleep(1000);
}

/* The thread draws all through an interposer's exit, but not through libEGL's, which comes later
 * and would crash it with or without one. */
static void stop_painter(void)
{
    await_plays(2);
    stop = true;
    pthread_join(painter, NULL);
    printf("the thread outlived exit; %s\n", swap_outcome);
}

static void exit_while_thread_draws(void)
{
    CHECK(pthread_create(&painter, NULL, paint, NULL) == 0);
    late_call(stop_painter);
    await_plays(2);
}

CASES_MAIN(CASE(fork_in_mid_frame), CASE(fork_before_gl), CASE(change_directory),
           CASE(end_by_immediate_exit), CASE(end_by_exec), CASE(end_by_crash), CASE(end_by_kill),
           CASE(draw_from_late_destructor), CASE(exit_while_thread_draws))
