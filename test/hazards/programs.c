/* Other ways to choose shaders, and programs whose names change their meaning. */
#include <string.h>

#include "cases.h"
#include "scene.h"

static void (*use)(GLuint name);

static void draw_with_use(const struct scene *scene)
{
    glClear(GL_COLOR_BUFFER_BIT);
    use(scene->red);
    scene_cover(SCENE_RED_DRAWS);
    use(scene->green);
    scene_cover(SCENE_GREEN_DRAWS);
}

static void play_using(const struct scene *scene, void (*function)(GLuint name))
{
    use = function;
    scene_play_with(scene, draw_with_use);
}

static void program_objects(void)
{
    struct scene scene = scene_open(API_COMPAT);
    play_using(&scene, EXTENSION(glUseProgramObjectARB));
}

static GLuint separable(GLenum stage, const char *source)
{
    return glCreateShaderProgramv(stage, 1, &source);
}

static GLuint bind_new_pipeline(void)
{
    static GLuint vertex;
    if (!vertex)
        vertex = separable(GL_VERTEX_SHADER, "void main() { gl_Position = gl_Vertex; }");
    GLuint pipeline;
    glGenProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex);
    return pipeline;
}

static struct scene open_separable(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene.red =
        separable(GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(" SCENE_RED "); }");
    scene.green =
        separable(GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(" SCENE_GREEN "); }");
    return scene;
}

static GLuint pipeline_of(GLuint fragment)
{
    GLuint pipeline = bind_new_pipeline();
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragment);
    return pipeline;
}

static void two_pipelines(void)
{
    struct scene scene = open_separable();
    scene.red = pipeline_of(scene.red);
    scene.green = pipeline_of(scene.green);
    play_using(&scene, glBindProgramPipeline);
}

static GLuint only_pipeline;

static void use_as_fragment_stage(GLuint program)
{
    glUseProgramStages(only_pipeline, GL_FRAGMENT_SHADER_BIT, program);
}

static void one_pipeline_changing_stages(void)
{
    struct scene scene = open_separable();
    only_pipeline = bind_new_pipeline();
    play_using(&scene, use_as_fragment_stage);
}

/* A program in use takes precedence, and the pipeline comes back when it is put away. */
static void program_over_pipeline(void)
{
    struct scene scene = open_separable();
    pipeline_of(scene.green);
    scene.red = program_create(API_COMPAT, "vec4(" SCENE_RED ")");
    scene.green = 0;
    scene_play(&scene);
}

static void bind_assembly(GLuint name)
{
    EXTENSION(glBindProgramARB)(GL_FRAGMENT_PROGRAM_ARB, name);
}

static GLuint assemble(const char *source)
{
    GLuint name;
    EXTENSION(glGenProgramsARB)(1, &name);
    bind_assembly(name);
    PFNGLPROGRAMSTRINGARBPROC load = EXTENSION(glProgramStringARB);
    load(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, strlen(source), source);
    return name;
}

static struct scene open_assembly(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene.red = assemble("!!ARBfp1.0\nMOV result.color, {" SCENE_RED "};\nEND");
    scene.green = assemble("!!ARBfp1.0\nMOV result.color, {" SCENE_GREEN "};\nEND");
    return scene;
}

static void assembly_programs(void)
{
    struct scene scene = open_assembly();
    glEnable(GL_FRAGMENT_PROGRAM_ARB);
    play_using(&scene, bind_assembly);
}

static void enable_assembly(GLuint enabled)
{
    (enabled ? glEnable : glDisable)(GL_FRAGMENT_PROGRAM_ARB);
}

/* The green program stays bound, but while it is disabled the draws are fixed function. */
static void assembly_program_disabled(void)
{
    struct scene scene = open_assembly();
    glColor4f(0.2f, 0, 0, 0);
    scene.red = GL_FALSE;
    scene.green = GL_TRUE;
    play_using(&scene, enable_assembly);
}

static void relink_unchanged(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    CHECK(program_link(scene.red));
    scene_play(&scene);
}

static void link_with_more_source(GLuint program)
{
    program_attach(program, GL_VERTEX_SHADER, "#version 110\nvoid unused() {}");
    CHECK(program_link(program));
}

static void relink(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    link_with_more_source(scene.red);
    scene_play(&scene);
}

static void same_sources_in_two_contexts(void)
{
    for (int i = 0; i < 2; i++) {
        struct scene scene = scene_open(API_COMPAT);
        scene.red = program_create(API_COMPAT, "vec4(" SCENE_RED ")");
        scene_play(&scene);
    }
}

/* Draws once more with the green program, which is still in use, and with no glUseProgram. */
static void cover_again(void)
{
    scene_cover(1);
    glFinish();
    CHECK_GL_ERROR(GL_NO_ERROR);
}

static void relink_in_use(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    link_with_more_source(scene.green);
    cover_again();
}

static void failed_relink_in_use(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    program_attach(scene.green, GL_VERTEX_SHADER, "not GLSL");
    CHECK(!program_link(scene.green));
    cover_again();
}

static void delete_in_use(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    glDeleteProgram(scene.green);
    cover_again();
}

static void delete_and_reuse_name(void)
{
    struct scene scene = scene_open(API_COMPAT);
    scene_play(&scene);
    glDeleteProgram(scene.red);
    GLuint replacement = scene_program(API_COMPAT, SCENE_RED);
    puts(replacement == scene.red ? "name reused" : "name not reused");
    scene.red = replacement;
    scene_play(&scene);
}

CASES_MAIN(CASE(program_objects), CASE(two_pipelines), CASE(one_pipeline_changing_stages),
           CASE(program_over_pipeline), CASE(assembly_programs), CASE(assembly_program_disabled),
           CASE(relink_unchanged), CASE(relink), CASE(same_sources_in_two_contexts),
           CASE(relink_in_use), CASE(failed_relink_in_use), CASE(delete_in_use),
           CASE(delete_and_reuse_name))
