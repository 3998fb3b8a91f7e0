#include "stage.h"

#include <stdlib.h>
#include <string.h>

#include "cases.h"

enum {
    FRAMES = 40,
    CELL = 4,
    LARGEST_TEXTURE = 16
};

float vertices[2 * MOST_VERTICES];

static struct context context;
static GLint place, effort, clock_time;
static int frame = -1;

static void use_shader(void)
{
    GLuint program = glCreateProgram();
    program_attach(program, GL_VERTEX_SHADER,
                   "#version 100\n"
                   "attribute vec2 corner;\n"
                   "uniform mat3 place;\n"
                   "void main() { gl_Position = vec4((place * vec3(corner, 1)).xy, 0, 1); }\n");
    program_attach(program, GL_FRAGMENT_SHADER,
                   "#version 100\n"
                   "precision highp float;\n"
                   "uniform sampler2D material;\n"
                   "uniform int effort;\n"
                   "uniform float time;\n"
                   "void main() {\n"
                   "    float a = gl_FragCoord.x, sines = 255.0 * texture2D(material, vec2(0)).r;\n"
                   "    for (float i = 0.0; i < sines + float(effort); i++)\n"
                   "        a = sin(a) + gl_FragCoord.y;\n"
                   "    gl_FragColor = vec4(a + time);\n"
                   "}\n");
    glBindAttribLocation(program, 0, "corner");
    CHECK(program_link(program));
    glUseProgram(program);
    place = glGetUniformLocation(program, "place");
    effort = glGetUniformLocation(program, "effort");
    clock_time = glGetUniformLocation(program, "time");
}

void open_stage(enum api api)
{
    context = context_create((struct context_options){.api = api});
    CHECK(context_bind(&context));
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           create_texture(SIDE, 0), 0);
    glViewport(0, 0, SIDE, SIDE);
    /* Without blending, llvmpipe skips a draw that a later one covers. */
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    for (int i = 0; i < 2 * MOST_VERTICES; i++)
        vertices[i] = i % 6 == 2 || i % 6 == 5;
    use_shader();
    create_texture(1, 1);
    place_at(0);
}

bool next_frame(void)
{
    if (frame++ >= 0) {
        glFinish();
        context_swap(&context);
    }
    CHECK_GL_ERROR(GL_NO_ERROR);
    if (frame == (case_argument ? strtol(case_argument, NULL, 10) : FRAMES))
        return false;
    glClear(GL_COLOR_BUFFER_BIT);
    return true;
}

int frame_number(void)
{
    return frame;
}

static void set_place(float x, float y, float size)
{
    glUniformMatrix3fv(place, 1, GL_FALSE, (const float[]){size, 0, 0, 0, size, 0, x, y, 1});
}

void place_everywhere(void)
{
    set_place(-1, -1, 4);
}

/* Everything drifts, as under a moving camera. */
void place_at(int number)
{
    int cells = SIDE / CELL, column = number % cells, row = number / cells % cells;
    float size = 2.0F / (float)cells, drift = (float)(frame % 1000) * 1e-5F;
    set_place((float)column * size - 1 + drift, (float)row * size - 1, size);
}

void set_uniforms(int more_sines, float seconds)
{
    glUniform1i(effort, more_sines);
    glUniform1fv(clock_time, 1, &seconds);
}

GLuint create_texture(int side, GLubyte sines)
{
    static GLubyte pixels[4 * LARGEST_TEXTURE * LARGEST_TEXTURE];
    memset(pixels, sines, sizeof pixels);
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 side <= LARGEST_TEXTURE ? pixels : NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return texture;
}

GLuint create_buffer(GLenum target, size_t bytes, const void *data)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
    return buffer;
}

void point_at(const void *pointer)
{
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, pointer);
    glEnableVertexAttribArray(0);
}

GLuint create_mesh(int vertex_count)
{
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    create_buffer(GL_ARRAY_BUFFER, (size_t)vertex_count * VERTEX_BYTES, vertices);
    point_at(NULL);
    return array;
}
