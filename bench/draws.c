/*
 * Usage: draws DRAWS PROGRAMS THREADS [OBJECTS]
 *
 * Frames of tiny draws on whatever driver is present, changing program at each draw if there are
 * several, and likewise the first vertex if there are several objects. After the first frame, which
 * compiles the shaders, it draws for as many seconds as each line of its input says, and prints
 * what those frames cost.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/util.h"
#include "doctor/headless.h"

enum {
    SIZE = 256,
    MAX_PROGRAMS = 1024,
    MAX_THREADS = 64
};

static long draws, program_count, thread_count, object_count = 1;
static pthread_barrier_t frame_start, frame_end;
static bool finished;

struct painter {
    struct headless gl;
    GLuint programs[MAX_PROGRAMS];
};

static void prepare(struct painter *painter)
{
    const char *failure = headless_open(&painter->gl, SIZE);
    if (failure) {
        fprintf(stderr, "draws: %s\n", failure);
        exit(EXIT_FAILURE);
    }
    for (long i = 0; i < program_count; i++) {
        char fragment[128];
        snprintf(fragment, sizeof fragment, "void main() { gl_FragColor = vec4(%ld.0 / 1024.0); }",
                 i);
        painter->programs[i] = headless_program("attribute vec2 position; void main() { "
                                                "gl_Position = vec4(position * 0.03, 0.0, 1.0); }",
                                                fragment);
    }
    headless_vertices(4 * (int)object_count);
    glUseProgram(painter->programs[0]);
}

static void paint(const struct painter *painter)
{
    glClear(GL_COLOR_BUFFER_BIT);
    for (long i = 0; i < draws; i++) {
        if (program_count > 1)
            glUseProgram(painter->programs[i % program_count]);
        glDrawArrays(GL_TRIANGLES, object_count > 1 ? 4 * (GLint)(i % object_count) : 0, 3);
    }
}

static void *help_paint(void *painter)
{
    prepare(painter);
    pthread_barrier_wait(&frame_end);
    for (pthread_barrier_wait(&frame_start); !finished; pthread_barrier_wait(&frame_start)) {
        paint(painter);
        glFinish();
        pthread_barrier_wait(&frame_end);
    }
    return painter;
}

static void draw_frame(struct painter *painter)
{
    pthread_barrier_wait(&frame_start);
    paint(painter);
    pthread_barrier_wait(&frame_end);
    headless_swap(&painter->gl);
}

static double cpu_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void take_turn(struct painter *painter, double seconds)
{
    draw_frame(painter); /* takes in the wait for the turn */
    double start_cpu = cpu_seconds(), wall = 0;
    long frames = 0;
    for (uint64_t start_ns = fips_now_ns(); wall < seconds; frames++) {
        draw_frame(painter);
        wall = (double)(fips_now_ns() - start_ns) / 1e9;
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("{\"frames\": %ld, \"cpu\": %.6f, \"wall\": %.6f, \"resident_kib\": %ld}\n", frames,
           cpu_seconds() - start_cpu, wall, usage.ru_maxrss);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5)
        return EXIT_FAILURE;
    if (argc == 5)
        object_count = strtol(argv[4], NULL, 10);
    draws = strtol(argv[1], NULL, 10);
    program_count = FIPS_MIN(strtol(argv[2], NULL, 10), MAX_PROGRAMS);
    thread_count = FIPS_MIN(strtol(argv[3], NULL, 10), MAX_THREADS);
    pthread_barrier_init(&frame_start, NULL, (unsigned)thread_count);
    pthread_barrier_init(&frame_end, NULL, (unsigned)thread_count);

    static struct painter painters[MAX_THREADS];
    pthread_t threads[MAX_THREADS] = {0};
    prepare(painters);
    for (long i = 1; i < thread_count; i++)
        pthread_create(&threads[i], NULL, help_paint, &painters[i]);
    pthread_barrier_wait(&frame_end);
    draw_frame(painters);

    /* The copies that are being compared start together. */
    printf("ready %s\n", glGetString(GL_RENDERER));
    fflush(stdout);
    for (char line[64]; fgets(line, sizeof line, stdin);)
        take_turn(painters, strtod(line, NULL));

    finished = true;
    pthread_barrier_wait(&frame_start);
    for (long i = 1; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    headless_close(&painters->gl);
    return EXIT_SUCCESS;
}
