/* Programs that watch GL's errors, or make their own. The argument names the API. */
#include "cases.h"
#include "scene.h"

static struct scene open_scene(struct context_options options)
{
    options.api = api_from_name(case_argument);
    return scene_open_with(options);
}

static void pending_error(void)
{
    struct scene scene = open_scene((struct context_options){0});
    glEnable(GL_TRIANGLES);
    context_unbind(&scene.context);
    CHECK(context_bind(&scene.context));
    scene_play_unchecked(&scene);
    CHECK_GL_ERROR(GL_INVALID_ENUM);
    CHECK_GL_ERROR(GL_NO_ERROR);
}

static int errors;

static void count_error(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                        const GLchar *message, const void *data)
{
    (void)source, (void)id, (void)severity, (void)length, (void)data;
    if (type == GL_DEBUG_TYPE_ERROR) {
        fprintf(stderr, "GL error: %s\n", message);
        errors++;
    }
}

/* The callback sees even an error that was cleared with glGetError, and the log holds those that
 * came before the callback. */
static void debug_callback(void)
{
    struct scene scene = open_scene((struct context_options){.debug = true});
    GLenum type;
    while (glGetDebugMessageLog(1, 0, NULL, &type, NULL, NULL, NULL, NULL))
        CHECK(type != GL_DEBUG_TYPE_ERROR);

    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(count_error, NULL);
    scene_play(&scene);
    context_unbind(&scene.context);
    CHECK(context_bind(&scene.context));
    CHECK(errors == 0);
    glEnable(GL_TRIANGLES);
    CHECK(errors == 1);
}

/* Here an invalid call is undefined behaviour. */
static void no_error_context(void)
{
    struct scene scene = open_scene((struct context_options){.no_error = true});
    scene_play(&scene);
}

static void check_use_fails(GLuint name, GLenum error)
{
    glUseProgram(name);
    CHECK_GL_ERROR(error);
}

static void draw_after_failed_uses(const struct scene *scene)
{
    GLuint unlinked = glCreateProgram();
    GLuint broken = glCreateProgram();
    program_attach(broken, GL_VERTEX_SHADER, "not GLSL");
    CHECK(!program_link(broken));

    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(scene->red);
    check_use_fails(unlinked, GL_INVALID_OPERATION);
    scene_cover(SCENE_RED_DRAWS);
    glUseProgram(scene->green);
    check_use_fails(broken, GL_INVALID_OPERATION);
    scene_cover(1);
    check_use_fails(glCreateShader(GL_VERTEX_SHADER), GL_INVALID_OPERATION);
    scene_cover(1);
    check_use_fails(broken + 1000, GL_INVALID_VALUE);
    scene_cover(SCENE_GREEN_DRAWS - 2);
}

static void failed_use_program(void)
{
    struct scene scene = open_scene((struct context_options){0});
    scene_play_with(&scene, draw_after_failed_uses);
}

CASES_MAIN(CASE(pending_error), CASE(debug_callback), CASE(no_error_context),
           CASE(failed_use_program))
