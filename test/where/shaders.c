/* Programs of every kind. Tests tell their rows apart by the number of calls. */
#include <stdio.h>
#include <string.h>

#include "cases.h"
#include "scene.h"
#include "spirv.h"
#include "stage.h"

#define VERTEX "void main() { gl_Position = gl_Vertex; }\n"
#define FRAGMENT "void main() { gl_FragColor = vec4(1.0); }\n"
#define COMPUTE "#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}\n"

static void start(void)
{
    stage_open();
    /* An argument makes GL hand out other names. */
    for (int i = 0; case_argument && i < 5; i++)
        glCreateProgram();
}

static GLuint build(const char *vertex, const char *fragment)
{
    GLuint program = glCreateProgram();
    program_attach(program, GL_VERTEX_SHADER, vertex);
    program_attach(program, GL_FRAGMENT_SHADER, fragment);
    CHECK(program_link(program));
    return program;
}

static void draw_with(GLuint program, int calls)
{
    glUseProgram(program);
    scene_cover(calls);
}

static void dispatch(int calls)
{
    for (int i = 0; i < calls; i++)
        glDispatchCompute(1, 1, 1);
}

static void labels(void)
{
    start();
    GLuint programs[8];
    for (int i = 1; i <= 7; i++)
        programs[i] =
            build(VERTEX, i < 5 ? FRAGMENT : " #  define SHADER_NAME sky // c\n" FRAGMENT);
    glObjectLabel(GL_PROGRAM, programs[1], -1, "before");
    EXTENSION(glLabelObjectEXT)(GL_PROGRAM_OBJECT_EXT, programs[3], 0, "EXT before");
    glObjectLabel(GL_PROGRAM, programs[6], -1, "label wins");
    glObjectLabel(GL_PROGRAM, programs[7], -1, "removed");
    for (int i = 1; i <= 7; i++)
        draw_with(programs[i], i);
    draw_with(build("#define SHADER_NAME_LENGTH 3\n// #define SHADER_NAME no\n" VERTEX, FRAGMENT),
              8);
    stage_swap();
    glObjectLabel(GL_PROGRAM, programs[2], 5, "afterwards");
    EXTENSION(glLabelObjectEXT)(GL_PROGRAM_OBJECT_EXT, programs[4], 9, "EXT afterwards");
    glObjectLabel(GL_PROGRAM, programs[7], 0, NULL);
    stage_swap();
}

/* The programs with 1, 2 and 3 calls are the same; the one with 4 is a relink of the third. */
static void sources(void)
{
    start();
    draw_with(build(VERTEX, FRAGMENT), 1);

    GLuint program = glCreateProgram(), shader = glCreateShader(GL_FRAGMENT_SHADER);
    const char *fragment = FRAGMENT, *pieces[] = {fragment, fragment + 10};
    glShaderSource(shader, 2, pieces, (GLint[]){10, -1});
    glCompileShader(shader);
    glAttachShader(program, shader);
    program_attach(program, GL_VERTEX_SHADER, VERTEX);
    CHECK(program_link(program));
    draw_with(program, 2);

    /* A link takes what was compiled, not the latest source. */
    glShaderSource(shader, 1, &(const char *){"void main() { gl_FragColor = vec4(0.5); }"}, NULL);
    CHECK(program_link(program));
    draw_with(program, 3);
    glCompileShader(shader);
    CHECK(program_link(program));
    scene_cover(4);
    stage_swap();
}

/* From a file that the first run leaves, as in a game. Mesa's binary of one source varies with
 * what its own cache held. */
static GLuint load(const char *path, const char *fragment)
{
    static struct {
        GLsizei length;
        GLenum format;
        char bytes[1 << 16];
    } binary;
    bool is_stored = access(path, F_OK) == 0;
    FILE *file = fopen(path, is_stored ? "rb" : "wb");
    CHECK(file);
    if (is_stored) {
        CHECK(fread(&binary, sizeof binary, 1, file) == 1);
    } else {
        glGetProgramBinary(build(VERTEX, fragment), sizeof binary.bytes, &binary.length,
                           &binary.format, binary.bytes);
        CHECK(fwrite(&binary, sizeof binary, 1, file) == 1);
    }
    CHECK(fclose(file) == 0);
    GLuint program = glCreateProgram();
    glProgramBinary(program, binary.format, binary.bytes, binary.length);
    return program;
}

static void binaries(void)
{
    start();
    draw_with(load("white.bin", FRAGMENT), 1);
    draw_with(load("grey.bin", "void main() { gl_FragColor = vec4(0.5); }"), 2);
    stage_swap();
}

static void spirv(void)
{
    start();
    for (GLuint calls = 1; calls <= 2; calls++) {
        GLuint program = glCreateProgram(), shader = glCreateShader(GL_COMPUTE_SHADER);
        glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, spirv_module,
                       sizeof spirv_module);
        EXTENSION(glSpecializeShaderARB)(shader, "main", 1, &(GLuint){0}, &calls);
        glAttachShader(program, shader);
        CHECK(program_link(program));
        glUseProgram(program);
        dispatch((int)calls);
    }
    stage_swap();
}

static void use_stage(GLuint pipeline, GLbitfield bit, GLenum type, const char *source)
{
    glUseProgramStages(pipeline, bit, glCreateShaderProgramv(type, 1, &source));
}

static void pipelines(void)
{
    start();
    GLuint pipeline;
    glGenProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    use_stage(pipeline, GL_VERTEX_SHADER_BIT, GL_VERTEX_SHADER, "#define SHADER_NAME v\n" VERTEX);
    use_stage(pipeline, GL_FRAGMENT_SHADER_BIT, GL_FRAGMENT_SHADER,
              "#define SHADER_NAME f\n" FRAGMENT);
    use_stage(pipeline, GL_COMPUTE_SHADER_BIT, GL_COMPUTE_SHADER,
              COMPUTE "#define SHADER_NAME c\n");
    scene_cover(1);
    dispatch(2);

    use_stage(pipeline, GL_FRAGMENT_SHADER_BIT, GL_FRAGMENT_SHADER,
              "#define SHADER_NAME g\n" FRAGMENT);
    scene_cover(3);
    draw_with(build(VERTEX, "#define SHADER_NAME overrides\n" FRAGMENT), 4);
    glObjectLabel(GL_PROGRAM_PIPELINE, pipeline, -1, "whole");
    draw_with(0, 5);
    stage_swap();
}

static void load_assembly(GLenum target, GLuint name, const char *source)
{
    name += case_argument ? 10 : 0;
    EXTENSION(glBindProgramARB)(target, name);
    EXTENSION(glProgramStringARB)(target, GL_PROGRAM_FORMAT_ASCII_ARB, strlen(source), source);
}

static void assembly(void)
{
    start();
    load_assembly(GL_FRAGMENT_PROGRAM_ARB, 1, "!!ARBfp1.0\nMOV result.color, 1.0;\nEND");
    load_assembly(GL_VERTEX_PROGRAM_ARB, 2,
                  "!!ARBvp1.0\nMOV result.position, vertex.position;\nEND");
    scene_cover(1);
    glEnable(GL_FRAGMENT_PROGRAM_ARB);
    scene_cover(2);
    glEnable(GL_VERTEX_PROGRAM_ARB);
    scene_cover(3);
    stage_swap();
}

/* The argument goes wherever a program can put text. */
static void text(void)
{
    static char source[1 << 17];
    stage_open();
    snprintf(source, sizeof source, "/* %s */\n" FRAGMENT, case_argument);
    GLuint program = build(VERTEX, source), framebuffer, renderbuffer;
    glCreateRenderbuffers(1, &renderbuffer);
    glNamedRenderbufferStorage(renderbuffer, GL_RGBA8, 4, 4);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);

    glObjectLabel(GL_PROGRAM, program, -1, case_argument);
    glObjectLabel(GL_FRAMEBUFFER, framebuffer, -1, case_argument);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, case_argument);
    glGetError(); /* It may have been too long. */
    draw_with(program, 1);
    stage_swap();
}

CASES_MAIN(CASE(labels), CASE(sources), CASE(binaries), CASE(spirv), CASE(pipelines),
           CASE(assembly), CASE(text))
