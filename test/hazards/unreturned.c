/* GL calls that do not return, because of what a debug callback does. */
#include <setjmp.h>

#include "cases.h"
#include "scene.h"

static jmp_buf escape;
static void (*on_error)(void);

static void GLAPIENTRY call_back(GLenum source, GLenum type, GLuint id, GLenum severity,
                                 GLsizei length, const GLchar *message, const void *data)
{
    (void)source, (void)id, (void)severity, (void)length, (void)message, (void)data;
    if (type == GL_DEBUG_TYPE_ERROR)
        on_error();
}

static struct scene open_with_callback(void (*action)(void))
{
    struct scene scene =
        scene_open_with((struct context_options){.api = API_COMPAT, .debug = true});
    on_error = action;
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(call_back, NULL);
    return scene;
}

static void jump(void)
{
    longjmp(escape, 1);
}

static __attribute__((noinline)) void fail_deep_down(void)
{
    volatile char room[4096] = {0};
    glBufferData(GL_ARRAY_BUFFER, -1, NULL, GL_STATIC_DRAW);
    (void)room[0];
}

static void jump_out(void)
{
    static struct scene scene;
    scene = open_with_callback(jump);
    scene_play(&scene);
    if (!setjmp(escape)) {
        fail_deep_down();
        FAIL("no callback");
    }
    glGetError();
    scene_play(&scene);
}

static __attribute__((noinline)) void stay_deep_down(void)
{
    volatile char room[4096] = {0};
    for (int i = 0; i < 200000; i++)
        glUseProgram(0);
    (void)room[0];
}

/* The later calls look like ones from inside the abandoned call. */
static void jump_out_and_stay_deeper(void)
{
    static struct scene scene;
    scene = open_with_callback(jump);
    scene_play(&scene);
    if (!setjmp(escape))
        glBufferData(GL_ARRAY_BUFFER, -1, NULL, GL_STATIC_DRAW);
    stay_deep_down();
}

static void wait_for_input(void)
{
    while (getchar() != EOF) {
    }
}

static void hang(void)
{
    struct scene scene = open_with_callback(wait_for_input);
    glObjectLabel(GL_PROGRAM, scene.red, -1, "endless");
    scene_play(&scene);
    glUseProgram(scene.red);
    glDrawArrays(GL_TRIANGLES, 0, -1);
}

static void idle(void)
{
    scene_run();
    wait_for_input();
}

CASES_MAIN(CASE(jump_out), CASE(jump_out_and_stay_deeper), CASE(hang), CASE(idle))
