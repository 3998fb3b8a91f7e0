/* Draws whose cost has a known cause, each with a shader labelled after it. The arguments name
 * those to draw. With "wait", it goes on until its input ends. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "program.h"
#include "witness.h"

enum {
    SIDE = 192,
    TEXTURE_SIDE = 2048
};

/* Each cell of a grid is an instance. `place` has no layout, so a copy must be given its location.
 */
#define VERTEX(body)                                                                               \
    "in vec2 place;\nout vec2 at;\nuniform int cells;\nuniform mat3x2 turn;\n"                     \
    "uniform highp sampler2D heights;\nvoid main() {\n"                                            \
    "    vec2 cell = vec2(gl_InstanceID % cells, gl_InstanceID / cells % cells);\n"                \
    "    at = (cell + place) / float(cells);\n" body                                               \
    "    gl_Position = vec4(turn * vec3(at, 1.0), 0.0, 1.0);\n}\n"
#define FRAGMENT(body)                                                                             \
    "in vec2 at;\nout vec4 colour;\nuniform sampler2D image;\nuniform float weights[3];\n"         \
    "layout(std140) uniform Light { vec4 tint; };\nvoid main() {\n    vec4 sum = vec4(at, "        \
    "at);\n" body "    colour = sum * weights[2] * tint;\n}\n"
#define SINES(count) "    for (int i = 0; i < " #count "; i++) sum = sin(sum * 1.1 + 0.2);\n"
#define READS(count)                                                                               \
    "    for (int i = 1; i <= " #count "; i++) sum += texture(image, at * float(7 * i) + 0.37);\n"

static struct draw {
    const char *label, *vertex, *fragment;
    int cells, instances;
    bool is_blended;
    GLuint program;
} draws[] = {
    {"vertex",
     VERTEX("    for (int i = 0; i < 600; i++) cell = sin(cell + at);\n"
            "    at += cell * 1e-6;\n"),
     FRAGMENT(""), 24, 24 * 24, false, 0},
    {"fill", VERTEX(""), FRAGMENT(""), 1, 60, true, 0},
    {"shading", VERTEX(""), FRAGMENT(SINES(80)), 1, 1, false, 0},
    {"texture", VERTEX(""), FRAGMENT(READS(12)), 1, 1, false, 0},
    {"dust", VERTEX(""), FRAGMENT(""), 200, 200 * 200, false, 0},
    {"mixed", VERTEX(""), FRAGMENT(READS(12) SINES(30)), 1, 1, false, 0},
    /* Without its texture, the vertex stage would shrink it to nothing. */
    {"terrain", VERTEX("    at *= min(1.0, 99.0 * texture(heights, vec2(0.5)).g);\n"),
     FRAGMENT(SINES(40)), 1, 1, false, 0},
};

static void make_program(struct draw *draw)
{
    draw->program = labelled_program(draw->label, draw->vertex, draw->fragment);
    glBindAttribLocation(draw->program, 3, "place");
    CHECK(program_link(draw->program));
    GLuint shaders[2];
    glGetAttachedShaders(draw->program, 2, NULL, shaders);
    for (size_t i = 0; i < LENGTH(shaders); i++)
        glDetachShader(draw->program, shaders[i]);
    glUseProgram(draw->program);
    glUniformBlockBinding(draw->program, glGetUniformBlockIndex(draw->program, "Light"), 2);
    glUniform1i(glGetUniformLocation(draw->program, "cells"), draw->cells);
    glUniform1i(glGetUniformLocation(draw->program, "image"), 1);
    glUniform1i(glGetUniformLocation(draw->program, "heights"), 1);
    glUniform1f(glGetUniformLocation(draw->program, "weights[2]"), 0.5F);
    glUniformMatrix3x2fv(glGetUniformLocation(draw->program, "turn"), 1, GL_FALSE,
                         (GLfloat[]){2, 0, 0, 2, -1, -1});
}

static void make_texture(void)
{
    size_t size = (size_t)TEXTURE_SIDE * TEXTURE_SIDE * 4;
    uint8_t *texels = malloc(size);
    CHECK(texels);
    for (size_t i = 0; i < size; i++)
        texels[i] = (uint8_t)(8 + i % 23);
    GLuint texture, sampler;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, TEXTURE_SIDE, TEXTURE_SIDE, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, texels);
    free(texels);
    glGenSamplers(1, &sampler);
    glBindSampler(1, sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glActiveTexture(GL_TEXTURE5);
}

static void make_buffers(void)
{
    GLuint array, buffers[2];
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, 32, (GLfloat[]){0, 0, 1, 0, 0, 1, 1, 1, false, 0},
                 GL_STATIC_DRAW);
    glVertexAttribPointer(3, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(3);
    glBindBufferBase(GL_UNIFORM_BUFFER, 2, buffers[1]);
    glBufferData(GL_UNIFORM_BUFFER, 16, (GLfloat[]){1, 0.8F, 0.6F, 1}, GL_STATIC_DRAW);
}

static void draw_frame(void)
{
    glClear(GL_COLOR_BUFFER_BIT);
    for (const struct draw *draw = draws; draw < draws + LENGTH(draws); draw++) {
        if (!draw->program)
            continue;
        glUseProgram(draw->program);
        (draw->is_blended ? glEnable : glDisable)(GL_BLEND);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, draw->instances);
        note_state();
    }
    note_pixels(SIDE, SIDE);
    CHECK_GL_ERROR(GL_NO_ERROR);
}

static bool goes_on(int frame)
{
    if (option("wait"))
        return !frame || poll(&(struct pollfd){.fd = 0, .events = POLLIN}, 1, 0) == 0;
    return frame < (getenv("FIPS_OUTPUT") ? option_number("frames", 70) : 2);
}

int main(int argc, char **argv)
{
    options_init(argv + (argc > 0));
    surface_open(SIDE, SIDE);
    witness_init();
    make_buffers();
    make_texture();
    for (struct draw *draw = draws; draw < draws + LENGTH(draws); draw++)
        if (option(draw->label))
            make_program(draw);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int frame = 0; goes_on(frame); frame++) {
        draw_frame();
        surface_swap();
        notes_print();
    }
    surface_bind(false);
    surface_destroy_context();
    return 0;
}
