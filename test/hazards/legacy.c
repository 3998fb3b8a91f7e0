/* Display lists and immediate mode. Each case paints the scene's picture with its programs. */
#include "cases.h"
#include "scene.h"

enum list {
    LIST_TRIANGLE = 1,
    LIST_VERTICES,
    LIST_BEGIN,
    LIST_END,
    LIST_USE_GREEN,
    LIST_SCRATCH,
};

static void vertices(void)
{
    glVertex2f(-1, -1);
    glVertex2f(3, -1);
    glVertex2f(-1, 3);
}

static void begin(void)
{
    glBegin(GL_TRIANGLES);
}

static void triangle(void)
{
    begin();
    vertices();
    glEnd();
}

static void compile(enum list list, void (*calls)(void))
{
    glNewList(list, GL_COMPILE);
    calls();
    glEndList();
}

static struct scene open_with_lists(void)
{
    struct scene scene = scene_open(API_COMPAT);
    compile(LIST_TRIANGLE, triangle);
    compile(LIST_VERTICES, vertices);
    compile(LIST_BEGIN, begin);
    compile(LIST_END, glEnd);
    return scene;
}

static void (*cover)(void);

static void draw_with_cover(const struct scene *scene)
{
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < SCENE_RED_DRAWS + SCENE_GREEN_DRAWS; i++) {
        glUseProgram(i < SCENE_RED_DRAWS ? scene->red : scene->green);
        cover();
    }
}

static void play_covering_with(void (*function)(void))
{
    struct scene scene = open_with_lists();
    cover = function;
    scene_play_with(&scene, draw_with_cover);
}

static void immediate_mode(void)
{
    play_covering_with(triangle);
}

static void call_triangle(void)
{
    glCallList(LIST_TRIANGLE);
}

static void call_lists(void)
{
    play_covering_with(call_triangle);
}

static void call_between_begin_and_end(void)
{
    begin();
    glCallList(LIST_VERTICES);
    glEnd();
}

static void list_inside_begin(void)
{
    play_covering_with(call_between_begin_and_end);
}

static void call_begin(void)
{
    glCallList(LIST_BEGIN);
    vertices();
    glEnd();
}

static void list_holds_begin(void)
{
    play_covering_with(call_begin);
}

static void call_end(void)
{
    begin();
    vertices();
    glCallList(LIST_END);
}

static void list_holds_end(void)
{
    play_covering_with(call_end);
}

static void call_begin_through_second_list(void)
{
    glNewList(LIST_SCRATCH, GL_COMPILE);
    glCallList(LIST_BEGIN);
    glEndList();
    glCallList(LIST_SCRATCH);
    vertices();
    glEnd();
}

static void nested_list_holds_begin(void)
{
    play_covering_with(call_begin_through_second_list);
}

static void execute_while_compiling(void)
{
    glNewList(LIST_SCRATCH, GL_COMPILE_AND_EXECUTE);
    triangle();
    glEndList();
}

/* Makes one more draw call. A query that had been compiled into the list would raise an
 * error, either as a second GL_TIME_ELAPSED or for being left unbalanced. */
static void check_list_holds_no_query(void)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_TIME_ELAPSED, query);
    glCallList(LIST_SCRATCH);
    glEndQuery(GL_TIME_ELAPSED);
    CHECK_GL_ERROR(GL_NO_ERROR);
    glFinish();
}

static void compile_and_execute(void)
{
    play_covering_with(execute_while_compiling);
    check_list_holds_no_query();
}

static void draw_and_compile(const struct scene *scene)
{
    scene_draw(scene);
    glNewList(LIST_SCRATCH, GL_COMPILE);
    scene_draw(scene);
    glEndList();
}

static void compiling_is_not_drawing(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play_with(&scene, draw_and_compile);
}

static void list_open_across_swap(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    scene_draw(&scene);
    glNewList(LIST_SCRATCH, GL_COMPILE);
    context_swap(&scene.context);
    glFinish();
    triangle();
    glEndList();
    check_list_holds_no_query();
}

static void draw_with_program_from_list(const struct scene *scene)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(scene->red);
    glNewList(LIST_USE_GREEN, GL_COMPILE);
    glUseProgram(scene->green);
    glEndList();
    scene_cover(SCENE_RED_DRAWS);
    glCallList(LIST_USE_GREEN);
    scene_cover(SCENE_GREEN_DRAWS);
}

static void list_switches_program(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play_with(&scene, draw_with_program_from_list);
}

static void list_holds_query(void)
{
    struct scene scene = scene_open(API_COMPAT);
    GLuint query;
    glGenQueries(1, &query);
    glNewList(LIST_TRIANGLE, GL_COMPILE);
    glBeginQuery(GL_TIME_ELAPSED, query);
    triangle();
    glEndQuery(GL_TIME_ELAPSED);
    glEndList();
    cover = call_triangle;
    scene_play_with(&scene, draw_with_cover);
}

static void cover_after_failed_new_list(void)
{
    glNewList(0, GL_COMPILE);
    CHECK_GL_ERROR(GL_INVALID_VALUE);
    glNewList(LIST_SCRATCH, GL_TRIANGLES);
    CHECK_GL_ERROR(GL_INVALID_ENUM);
    triangle();
}

static void failed_new_list(void)
{
    play_covering_with(cover_after_failed_new_list);
}

static void draw_after_failed_begin(const struct scene *scene)
{
    glBegin(GL_COMPILE);
    CHECK_GL_ERROR(GL_INVALID_ENUM);
    scene_draw(scene);
}

static void failed_begin(void)
{
    struct scene scene = scene_open(API_COMPAT);
    glUseProgram(scene.green);
    scene_play_with(&scene, draw_after_failed_begin);
}

CASES_MAIN(CASE(immediate_mode), CASE(call_lists), CASE(list_inside_begin), CASE(list_holds_begin),
           CASE(list_holds_end), CASE(nested_list_holds_begin), CASE(compile_and_execute),
           CASE(compiling_is_not_drawing), CASE(list_open_across_swap), CASE(list_switches_program),
           CASE(list_holds_query), CASE(failed_new_list), CASE(failed_begin))
