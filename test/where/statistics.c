/* Pipeline statistics. The surface has 16x16 pixels. */
#include "../../include/fips.h"
#include "cases.h"
#include "scene.h"
#include "stage.h"

enum {
    FRAMES = 6
};

/* Four quads of two triangles, which share vertices. The last two lie outside the viewport. The
 * first two are askew, because llvmpipe does not count rectangles as coming out of clipping. */
static void draw_quads(void)
{
    static const GLfloat corners[][2] = {{-1, -1}, {1, -1}, {1, 1}, {-0.5F, 1},
                                         {2, 2},   {3, 2},  {3, 3}, {2, 3}};
    static const GLubyte indices[] = {0, 1, 2, 0, 2, 3, 0, 1, 2, 0, 2, 3,
                                      4, 5, 6, 4, 6, 7, 4, 5, 6, 4, 6, 7};
    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glDrawElements(GL_TRIANGLES, LENGTH(indices), GL_UNSIGNED_BYTE, indices);
    glPopClientAttrib();
}

static GLuint counted(GLenum target, void (*draw)(void))
{
    GLuint query, count;
    glGenQueries(1, &query);
    glBeginQuery(target, query);
    draw();
    glEndQuery(target);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
    glDeleteQueries(1, &query);
    return count;
}

static void cover_thrice(void)
{
    scene_cover(3);
}

/* Run bare, for the driver's own word on each part of `frames`. */
static void truth(void)
{
    glUseProgram(scene_open(API_COMPAT).red);
    /* First, as Mesa 25 would go on drawing from the quads' array after glPopClientAttrib. */
    GLuint covered = counted(GL_FRAGMENT_SHADER_INVOCATIONS, cover_thrice);
    printf("%u %u %u %u\n", counted(GL_CLIPPING_OUTPUT_PRIMITIVES, draw_quads), covered,
           counted(GL_FRAGMENT_SHADER_INVOCATIONS, draw_quads),
           counted(GL_VERTEX_SHADER_INVOCATIONS, draw_quads));
}

/* With an argument, so many that sampling is sure to time a later one. */
static void frames(void)
{
    struct scene scene = scene_open(API_COMPAT);
    for (int frame = 0; frame < (case_argument ? 10 * FRAMES : FRAMES); frame++) {
        FIPS_REGION_BEGIN("world");
        glUseProgram(scene.red);
        cover_thrice();
        FIPS_REGION_BEGIN("quads");
        glUseProgram(scene.green);
        draw_quads();
        FIPS_REGION_END();
        FIPS_REGION_END();
        context_swap(&scene.context);
    }
    glFinish();
    CHECK_GL_ERROR(GL_NO_ERROR);
}

static void check_no_query_shows(void)
{
    GLint current = -1;
    scene_cover(1);
    glGetQueryiv(GL_VERTICES_SUBMITTED, GL_CURRENT_QUERY, &current);
    CHECK(current == 0);
    scene_cover(1);
    glEndQuery(GL_VERTICES_SUBMITTED);
    CHECK_GL_ERROR(GL_INVALID_OPERATION);
}

/* Red draws are always under the program's own query, whose names it picks itself. */
static void own_queries(void)
{
    struct scene scene = scene_open(API_COMPAT);
    for (GLuint name = 1; name <= 8 * FRAMES; name++) {
        glUseProgram(scene.green);
        check_no_query_shows();
        scene_cover(1);
        CHECK(!glIsQuery(name + 1));
        glBeginQuery(GL_VERTICES_SUBMITTED, name);
        glUseProgram(scene.red);
        scene_cover(2);
        glEndQuery(GL_VERTICES_SUBMITTED);
        GLuint count = 0;
        glGetQueryObjectuiv(name, GL_QUERY_RESULT, &count);
        CHECK(count == 6);
        glDeleteQueries(1, &name);
        CHECK_GL_ERROR(GL_NO_ERROR);
        context_swap(&scene.context);
    }
}

static void listed_query(void)
{
    struct scene scene = scene_open(API_COMPAT);
    for (int frame = 0; frame < FRAMES; frame++) {
        scene_draw(&scene);
        if (frame == FRAMES / 2) {
            glNewList(1, GL_COMPILE);
            glBeginQuery(GL_VERTICES_SUBMITTED, 1);
            scene_cover(1);
            glEndQuery(GL_VERTICES_SUBMITTED);
            glEndList();
        }
        scene_draw(&scene);
        glCallList(1);
        CHECK_GL_ERROR(GL_NO_ERROR);
        context_swap(&scene.context);
    }
    GLuint count = 0;
    glGetQueryObjectuiv(1, GL_QUERY_RESULT, &count);
    CHECK(count == 3);
}

/* Frame 0 draws a hundred times as much as the others. */
static void heavy_start(void)
{
    struct scene scene = scene_open(API_COMPAT);
    glUseProgram(scene.red);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 100);
    for (int frame = 0; frame < 100; frame++) {
        scene_cover(1);
        context_swap(&scene.context);
    }
    glFinish();
}

/* The viewport is four times the surface, and so no guide to its size. */
static void wide_viewport(void)
{
    struct scene scene = scene_open(API_COMPAT);
    glUseProgram(scene.red);
    glViewport(0, 0, 2 * WINDOW_SIZE, 2 * WINDOW_SIZE);
    for (int frame = 0; frame < FRAMES; frame++) {
        scene_cover(1);
        context_swap(&scene.context);
    }
    glFinish();
}

static void query_buffer(void)
{
    struct scene scene = scene_open(API_COMPAT);
    glBindBuffer(GL_QUERY_BUFFER, 77);
    scene_play(&scene);
}

CASES_MAIN(CASE(truth), CASE(frames), CASE(own_queries), CASE(listed_query), CASE(query_buffer),
           CASE(heavy_start), CASE(wide_viewport))
