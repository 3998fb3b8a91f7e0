#include "stage.h"

#include "scene.h"

enum {
    SLOW_ROUNDS = 20000
};

static struct scene scene;
static GLint rounds;

void stage_open(void)
{
    scene = scene_open(API_COMPAT);
}

void stage_open_loaded(void)
{
    stage_open();
    GLuint program = glCreateProgram();
    program_attach(program, GL_VERTEX_SHADER, "void main() { gl_Position = gl_Vertex; }");
    program_attach(program, GL_FRAGMENT_SHADER,
                   "uniform int rounds;\n"
                   "void main() {\n"
                   "    vec4 color = gl_FragCoord;\n"
                   "    for (int i = 0; i < rounds; i++) color = sin(color.yzwx) + color;\n"
                   "    gl_FragColor = color;\n"
                   "}\n");
    CHECK(program_link(program));
    glUseProgram(program);
    rounds = glGetUniformLocation(program, "rounds");

    stage_draw();
    glRectf(-1, -1, 1, 1);
    stage_swap();
}

void stage_slow(void)
{
    glUniform1i(rounds, SLOW_ROUNDS);
}

void stage_quick(void)
{
    glUniform1i(rounds, 0);
}

void stage_draw(void)
{
    scene_cover(1);
}

void stage_swap(void)
{
    CHECK_GL_ERROR(GL_NO_ERROR);
    context_swap(&scene.context);
}

void stage_expect(const char *name, const char *figures)
{
    printf("%s: %s\n", name, figures);
    if (glGetError() != GL_NO_ERROR)
        FAIL(name);
    stage_swap();
}
