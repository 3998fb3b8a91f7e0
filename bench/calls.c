/*
 * Usage: calls CASE ROUNDS
 *
 * Runs one case against the null driver, in turn through the interposed symbols and directly, and
 * prints the difference in nanoseconds per step. Under callgrind, compare run_wrapped and
 * run_direct.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "null_driver.h"

enum {
    STEPS = 2000,
    PROGRAMS = 16,
    WARM_UP_ROUNDS = 8,
    OLD_PROGRAMS = 10000
};

typedef void (*steps_function)(const struct null_calls *gl, bool direct);

#define CASE(name, ...)                                                                            \
    static void name(const struct null_calls *gl, bool direct)                                     \
    {                                                                                              \
        (void)direct;                                                                              \
        for (GLuint i = 0; i < STEPS; i++) {                                                       \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    }

CASE(draw_arrays, gl->glDrawArrays(GL_TRIANGLES, 0, 3))
CASE(draw_elements, gl->glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL))
CASE(draw_instanced, gl->glDrawElementsInstanced(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL, 2))
CASE(uniform, gl->glUniform4fv(0, 1, NULL))
CASE(bind_texture, gl->glBindTexture(GL_TEXTURE_2D, i))
CASE(enable, gl->glEnable(GL_BLEND))
CASE(viewport, gl->glViewport(0, 0, 1, 1))
CASE(line_width, gl->glLineWidth(1))
CASE(switch_and_draw, gl->glUseProgram(1 + i % PROGRAMS); gl->glDrawArrays(GL_TRIANGLES, 0, 3))

CASE(same_and_draw, gl->glUseProgram(1); gl->glDrawArrays(GL_TRIANGLES, 0, 3))

/* For timed frames: the direct side makes the query calls that fips has to make. */
static void boundary(const struct null_calls *gl, bool direct)
{
    switch_and_draw(gl, direct);
    for (GLuint i = 0; direct && i < STEPS; i++) {
        GLuint64 ns;
        gl->glQueryCounter(i, GL_TIMESTAMP);
        gl->glGetQueryObjectui64v(i, GL_QUERY_RESULT, &ns);
    }
}

CASE(frame, gl->glDrawArrays(GL_TRIANGLES, 0, 3); if (!direct) eglSwapBuffers(NULL, NULL))

/* clang-format off */
#define ENTRY(name) {#name, name}
/* clang-format on */
static const struct {
    const char *name;
    steps_function steps;
} cases[] = {ENTRY(draw_arrays),
             ENTRY(draw_elements),
             ENTRY(draw_instanced),
             ENTRY(uniform),
             ENTRY(bind_texture),
             ENTRY(enable),
             ENTRY(viewport),
             ENTRY(line_width),
             ENTRY(switch_and_draw),
             ENTRY(same_and_draw),
             ENTRY(boundary),
             ENTRY(frame),
             {"frame_after_many_programs", frame}};

#define X(name) name,
static const struct null_calls wrapped_calls = {NULL_CALLS(X)};

/* The swap is part of it, since results are collected there. */
static void play_wrapped(steps_function steps)
{
    steps(&wrapped_calls, false);
    eglSwapBuffers(NULL, NULL);
}

__attribute__((noinline)) uint64_t run_wrapped(steps_function steps)
{
    uint64_t start_ns = fips_now_ns();
    play_wrapped(steps);
    return fips_now_ns() - start_ns;
}

__attribute__((noinline)) uint64_t run_direct(steps_function steps)
{
    uint64_t start_ns = fips_now_ns();
    steps(null_direct_calls(), true);
    return fips_now_ns() - start_ns;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    steps_function steps = NULL;
    for (size_t i = 0; argc == 3 && i < FIPS_COUNT(cases); i++)
        steps = strcmp(argv[1], cases[i].name) == 0 ? cases[i].steps : steps;
    size_t rounds = steps ? strtoul(argv[2], NULL, 10) : 0;
    double *added_ns = rounds ? calloc(rounds, sizeof *added_ns) : NULL;
    if (!added_ns)
        return EXIT_FAILURE;

    eglMakeCurrent(NULL, NULL, NULL, &rounds);
    for (GLuint program = OLD_PROGRAMS; strstr(argv[1], "many_programs") && program; program--) {
        glUseProgram(program);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    for (int i = 0; i < WARM_UP_ROUNDS; i++)
        play_wrapped(steps);
    for (size_t i = 0; i < rounds; i++)
        added_ns[i] = ((double)run_wrapped(steps) - (double)run_direct(steps)) / STEPS;
    qsort(added_ns, rounds, sizeof *added_ns, compare);
    printf("{\"ns\": %.2f, \"steps\": %zu}\n", added_ns[rounds / 2], rounds * STEPS);
    free(added_ns);
    return EXIT_SUCCESS;
}
