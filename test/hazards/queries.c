/* Programs with queries of their own. Each plays the scene once without, so that fips has queries
 * in its pool, and once with. */
#include "cases.h"
#include "scene.h"

enum {
    PIXELS = WINDOW_SIZE * WINDOW_SIZE,
    DRAWS = SCENE_RED_DRAWS + SCENE_GREEN_DRAWS,
    /* More than the queries that fips needs for the scene. */
    NAMES = 256,
};

static GLuint queries[2];

static void play_twice(enum api api, void (*draw)(const struct scene *scene))
{
    struct scene scene = scene_open(api);
    scene_play(&scene);
    glGenQueries(LENGTH(queries), queries);
    scene_play_with(&scene, draw);
}

static GLuint result(GLuint query)
{
    GLuint value = 0;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &value);
    return value;
}

static GLuint current(GLenum target)
{
    GLint query = -1;
    glGetQueryiv(target, GL_CURRENT_QUERY, &query);
    return query;
}

/* The query begins and ends between two draws of one program, which fips times as one span. */
static void draw_timed(const struct scene *scene, void (*begin)(GLenum target, GLuint query),
                       void (*end)(GLenum target))
{
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(scene->red);
    scene_cover(1);
    begin(GL_TIME_ELAPSED, queries[0]);
    scene_cover(SCENE_RED_DRAWS - 1);
    glUseProgram(scene->green);
    scene_cover(1);
    CHECK(current(GL_TIME_ELAPSED) == queries[0]);
    end(GL_TIME_ELAPSED);
    scene_cover(SCENE_GREEN_DRAWS - 1);
    CHECK(current(GL_TIME_ELAPSED) == 0);
    result(queries[0]);
    CHECK_GL_ERROR(GL_NO_ERROR);
}

static void draw_with_elapsed(const struct scene *scene)
{
    draw_timed(scene, glBeginQuery, glEndQuery);
}

static void own_elapsed(void)
{
    play_twice(API_CORE, draw_with_elapsed);
}

static void begin_indexed(GLenum target, GLuint query)
{
    glBeginQueryIndexed(target, 0, query);
}

static void end_indexed(GLenum target)
{
    glEndQueryIndexed(target, 0);
}

static void draw_with_indexed(const struct scene *scene)
{
    draw_timed(scene, begin_indexed, end_indexed);
}

static void own_elapsed_indexed(void)
{
    play_twice(API_CORE, draw_with_indexed);
}

static void draw_with_gles_extension(const struct scene *scene)
{
    draw_timed(scene, context_proc_address("glBeginQueryEXT"),
               context_proc_address("glEndQueryEXT"));
}

static void own_elapsed_on_gles(void)
{
    play_twice(API_GLES3, draw_with_gles_extension);
}

static void own_elapsed_across_frames(void)
{
    struct scene scene = scene_open(API_CORE);
    scene_play(&scene);
    glGenQueries(1, queries);
    glBeginQuery(GL_TIME_ELAPSED, queries[0]);
    scene_play(&scene);
    CHECK(current(GL_TIME_ELAPSED) == queries[0]);
    glEndQuery(GL_TIME_ELAPSED);
    CHECK_GL_ERROR(GL_NO_ERROR);
}

static void draw_with_timestamps(const struct scene *scene)
{
    GLuint64 before, after;
    glQueryCounter(queries[0], GL_TIMESTAMP);
    scene_draw(scene);
    glQueryCounter(queries[1], GL_TIMESTAMP);
    glGetQueryObjectui64v(queries[0], GL_QUERY_RESULT, &before);
    glGetQueryObjectui64v(queries[1], GL_QUERY_RESULT, &after);
    CHECK(after > 0 && after >= before);
}

static void own_timestamps(void)
{
    play_twice(API_CORE, draw_with_timestamps);
}

static void draw_counted(const struct scene *scene)
{
    glBeginQuery(GL_SAMPLES_PASSED, queries[0]);
    glBeginQuery(GL_VERTICES_SUBMITTED, queries[1]);
    scene_draw(scene);
    glEndQuery(GL_VERTICES_SUBMITTED);
    glEndQuery(GL_SAMPLES_PASSED);
    CHECK(result(queries[0]) == DRAWS * PIXELS);
    CHECK(result(queries[1]) == DRAWS * 3);
}

static void own_occlusion_and_statistics(void)
{
    play_twice(API_CORE, draw_counted);
}

static void draw_and_ask_for_current(const struct scene *scene)
{
    static unsigned frame;
    GLint query = -1;
    scene_draw(scene);
    if (frame++ % 2)
        glGetQueryIndexediv(GL_TIME_ELAPSED, 0, GL_CURRENT_QUERY, &query);
    else
        query = current(GL_TIME_ELAPSED);
    CHECK(query == 0);
}

static void no_current_query(void)
{
    play_twice(API_CORE, draw_and_ask_for_current);
}

static void draw_and_end_nothing(const struct scene *scene)
{
    scene_draw(scene);
    glEndQuery(GL_TIME_ELAPSED);
    CHECK_GL_ERROR(GL_INVALID_OPERATION);
}

static void end_without_begin(void)
{
    play_twice(API_CORE, draw_and_end_nothing);
}

/* Compatibility contexts let a program pick any name that it has not used yet. */
static void invented_names(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    for (GLuint name = 1; name <= NAMES; name++) {
        glBeginQuery(GL_SAMPLES_PASSED, name);
        glEndQuery(GL_SAMPLES_PASSED);
        CHECK_GL_ERROR(GL_NO_ERROR);
    }
    scene_play(&scene);
    for (GLuint name = 1; name <= NAMES; name++)
        CHECK(glIsQuery(name) && result(name) == 0);
}

/* Among these names are those of queries that fips has open or in flight. */
static void draw_with_invented_names(const struct scene *scene)
{
    static GLuint last;
    scene_draw(scene);
    for (int i = 0; i < NAMES; i++) {
        glBeginQuery(GL_SAMPLES_PASSED, ++last);
        glEndQuery(GL_SAMPLES_PASSED);
        CHECK_GL_ERROR(GL_NO_ERROR);
    }
}

static void invented_names_in_mid_frame(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    scene_play_with(&scene, draw_with_invented_names);
}

static void draw_and_delete_unused_names(const struct scene *scene)
{
    scene_draw(scene);
    for (GLuint name = 1; name <= NAMES; name++) {
        CHECK(!glIsQuery(name));
        glDeleteQueries(1, &name);
    }
}

static void unused_names(void)
{
    play_twice(API_COMPAT, draw_and_delete_unused_names);
}

static void query_buffer_left_bound(void)
{
    struct scene scene = scene_open(API_CORE);
    scene_play(&scene);

    GLuint buffer;
    GLuint64 content = 42;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_QUERY_BUFFER, buffer);
    glBufferData(GL_QUERY_BUFFER, sizeof(content), &content, GL_DYNAMIC_READ);
    scene_play(&scene);

    GLint bound;
    glGetIntegerv(GL_QUERY_BUFFER_BINDING, &bound);
    CHECK((GLuint)bound == buffer);
    glGetBufferSubData(GL_QUERY_BUFFER, 0, sizeof(content), &content);
    CHECK(content == 42);
}

/* Deleting the buffer unbinds it, so whoever restores the binding must have noticed. */
static void query_buffer_deleted(void)
{
    struct scene scene = scene_open(API_CORE);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_QUERY_BUFFER, buffer);
    scene_play(&scene);
    glDeleteBuffers(1, &buffer);
    scene_play(&scene);
}

CASES_MAIN(CASE(own_elapsed), CASE(own_elapsed_indexed), CASE(own_elapsed_on_gles),
           CASE(own_elapsed_across_frames), CASE(own_timestamps),
           CASE(own_occlusion_and_statistics), CASE(no_current_query), CASE(end_without_begin),
           CASE(invented_names), CASE(invented_names_in_mid_frame), CASE(unused_names),
           CASE(query_buffer_left_bound), CASE(query_buffer_deleted))
