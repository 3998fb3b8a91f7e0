/*
 * Usage: diff-workload FRAMES EDITED_STEPS UNIFORM_STEPS
 *
 * Four shaders of 40 steps and a quarter of the frame each. The second takes more steps: some
 * written into its source, and some passed as a uniform, which leaves its hash as it was.
 */
#include <stdio.h>
#include <stdlib.h>

#include "doctor/headless.h"

enum {
    SIZE = 48,
    SHADERS = 4,
    SUBJECT = 1,
    USUAL_STEPS = 40
};

static GLuint make_program(int index, long edited_steps, long uniform_steps)
{
    char fragment[512];
    snprintf(fragment, sizeof fragment,
             "uniform int more;\n"
             "void main() {\n"
             "    vec4 v = gl_FragCoord * 0.0%d;\n"
             "    for (int i = 0; i < %ld + more; i++)\n"
             "        v = sin(v.yzwx) + cos(v) * 0.5;\n"
             "    gl_FragColor = v;\n"
             "}\n",
             index + 1, USUAL_STEPS + edited_steps);
    GLuint program = headless_program(
        "attribute vec2 position; void main() { gl_Position = vec4(position, 0.0, 1.0); }",
        fragment);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "more"), (GLint)uniform_steps);
    return program;
}

int main(int argc, char **argv)
{
    struct headless headless = {0};
    const char *error = argc == 4 ? headless_open(&headless, SIZE)
                                  : "usage: diff-workload FRAMES EDITED_STEPS UNIFORM_STEPS";
    if (error) {
        fprintf(stderr, "%s\n", error);
        return 2;
    }
    long frames = strtol(argv[1], NULL, 10);
    long edited_steps = strtol(argv[2], NULL, 10), uniform_steps = strtol(argv[3], NULL, 10);
    GLuint programs[SHADERS];
    for (int i = 0; i < SHADERS; i++)
        programs[i] =
            i == SUBJECT ? make_program(i, edited_steps, uniform_steps) : make_program(i, 0, 0);
    headless_vertices(4);
    for (long frame = 0; frame < frames; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        for (int i = 0; i < SHADERS; i++) {
            glUseProgram(programs[i]);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
        headless_swap(&headless);
    }
    return 0;
}
