#include "program.h"

struct dialect {
    const char *preamble;
    const char *input;
    const char *output;
};

static const struct dialect gles = {"#version 100\nprecision mediump float;", "attribute",
                                    "#define color gl_FragColor"};
static const struct dialect compat = {"#version 110", "attribute", "#define color gl_FragColor"};
static const struct dialect core = {"#version 330", "in", "out vec4 color;"};

void program_attach(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = CALL(glCreateShader)(stage);
    CALL(glShaderSource)(shader, 1, &source, NULL);
    CALL(glCompileShader)(shader);
    CALL(glAttachShader)(program, shader);
    CALL(glDeleteShader)(shader);
}

bool program_link(GLuint program)
{
    GLint linked;
    CALL(glLinkProgram)(program);
    CALL(glGetProgramiv)(program, GL_LINK_STATUS, &linked);
    return linked;
}

GLuint program_use(const char *vertex, const char *fragment)
{
    GLuint program = CALL(glCreateProgram)();
    program_attach(program, GL_VERTEX_SHADER, vertex);
    program_attach(program, GL_FRAGMENT_SHADER, fragment);
    CHECK(program_link(program));
    CALL(glUseProgram)(program);
    return program;
}

GLuint program_create(enum api api, const char *color)
{
    const struct dialect *dialect = api == API_COMPAT ? &compat : api == API_CORE ? &core : &gles;
    GLuint program = CALL(glCreateProgram)();
    char source[512];

    snprintf(source, sizeof(source),
             "%s\n%s vec4 position;\nvoid main() { gl_Position = position; }\n", dialect->preamble,
             dialect->input);
    program_attach(program, GL_VERTEX_SHADER, source);
    snprintf(source, sizeof(source), "%s\n%s\nvoid main() { color = %s; }\n", dialect->preamble,
             dialect->output, color);
    program_attach(program, GL_FRAGMENT_SHADER, source);

    CALL(glBindAttribLocation)(program, 0, "position");
    CHECK(program_link(program));
    return program;
}
