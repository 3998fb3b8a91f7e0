#include "scene.h"

#include <stdlib.h>

static struct context open_context(struct context_options options)
{
    static const GLfloat triangle[] = {-1, -1, 3, -1, -1, 3};
    struct context context = context_create(options);
    CHECK(context_bind(&context));

    GLuint name;
    if (options.api == API_CORE) {
        CALL(glGenVertexArrays)(1, &name);
        CALL(glBindVertexArray)(name);
    }
    CALL(glGenBuffers)(1, &name);
    CALL(glBindBuffer)(GL_ARRAY_BUFFER, name);
    CALL(glBufferData)(GL_ARRAY_BUFFER, sizeof(triangle), triangle, GL_STATIC_DRAW);
    CALL(glVertexAttribPointer)(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    CALL(glEnableVertexAttribArray)(0);
    CALL(glEnable)(GL_BLEND);
    CALL(glBlendFunc)(GL_ONE, GL_ONE);
    return context;
}

GLuint scene_program(enum api api, const char *color)
{
    static _Atomic int programs_made;
    char expression[128];
    snprintf(expression, sizeof(expression), "vec4(%s) /* %d */", color, ++programs_made);
    return program_create(api, expression);
}

struct scene scene_open_with(struct context_options options)
{
    struct scene scene = {.context = open_context(options)};
    scene.red = scene_program(options.api, SCENE_RED);
    scene.green = scene_program(options.api, SCENE_GREEN);
    return scene;
}

struct scene scene_open(enum api api)
{
    return scene_open_with((struct context_options){.api = api});
}

struct scene scene_open_shared(const struct scene *other)
{
    struct context_options options = {.api = other->context.api, .share = &other->context};
    return (struct scene){open_context(options), other->red, other->green};
}

void scene_cover(int count)
{
    for (int i = 0; i < count; i++)
        CALL(glDrawArrays)(GL_TRIANGLES, 0, 3);
}

void scene_draw(const struct scene *scene)
{
    CALL(glClear)(GL_COLOR_BUFFER_BIT);
    CALL(glUseProgram)(scene->red);
    scene_cover(SCENE_RED_DRAWS);
    CALL(glUseProgram)(scene->green);
    scene_cover(SCENE_GREEN_DRAWS);
}

static void check_picture(void)
{
    enum {
        PER_DRAW = 255 / 5,
        ROUNDING = 3
    };
    GLubyte pixel[4] = {0};
    CALL(glReadPixels)(1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    if (getenv("RIG_DRIVER"))
        return; /* The simulated GPU draws nothing. */
    CHECK(abs(pixel[0] - SCENE_RED_DRAWS * PER_DRAW) <= ROUNDING);
    CHECK(abs(pixel[1] - SCENE_GREEN_DRAWS * PER_DRAW) <= ROUNDING);
}

static void play(const struct scene *scene, void (*draw)(const struct scene *scene))
{
    for (int frame = 0; frame < SCENE_FRAMES; frame++) {
        draw(scene);
        if (frame == SCENE_FRAMES - 1)
            check_picture();
        context_swap(&scene->context);
    }
    /* fips never waits for a query, so this is its chance to collect the last ones. */
    CALL(glFinish)();
}

void scene_play_unchecked(const struct scene *scene)
{
    play(scene, scene_draw);
}

void scene_play_with(const struct scene *scene, void (*draw)(const struct scene *scene))
{
    play(scene, draw);
    CHECK_GL_ERROR(GL_NO_ERROR);
}

void scene_play(const struct scene *scene)
{
    scene_play_with(scene, scene_draw);
}

void scene_run(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
}
