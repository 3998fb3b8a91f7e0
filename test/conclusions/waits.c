/* Programs whose render thread waits for something that is busy: the GPU, or another thread. */
#include <pthread.h>
#include <semaphore.h>

#include "cases.h"
#include "list.h"
#include "stage.h"
#include "truth.h"

static void gpu_frames(void (*draw_and_wait)(GLuint shader))
{
    struct context window = open_window(SIDE);
    GLuint track = create_shader(60, "track");
    for (int frame = 0; frame < 60; frame++) {
        burn_ms(1);
        draw_and_wait(track);
        present(&window);
    }
}

static void sleep_on_fence(GLuint shader)
{
    fill(shader, SIDE, 3);
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    while (glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED)
        sleep_ms(1);
    glDeleteSync(fence);
}

void polls_fence(void)
{
    gpu_frames(sleep_on_fence);
}

static void sleep_on_status(GLuint shader)
{
    fill(shader, SIDE, 3);
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    for (GLint status = GL_UNSIGNALED; status != GL_SIGNALED; sleep_ms(0.2))
        glGetSynciv(fence, GL_SYNC_STATUS, 1, NULL, &status);
    glDeleteSync(fence);
}

void polls_status(void)
{
    gpu_frames(sleep_on_status);
}

static void sleep_on_query(GLuint shader)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    fill(shader, SIDE, 3);
    glEndQuery(GL_SAMPLES_PASSED);
    for (GLuint is_ready = false; !is_ready; sleep_ms(0.5))
        glGetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &is_ready);
    glDeleteQueries(1, &query);
}

void polls_query(void)
{
    gpu_frames(sleep_on_query);
}

static void compute_then_read(GLuint shader)
{
    static double gpu_ms;
    unsigned char pixel[4];
    burn_ms(gpu_ms < 30 ? gpu_ms : 0);
    double start_ms = now_ms();
    fill(shader, SIDE, 2);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    gpu_ms = now_ms() - start_ms - 1;
}

/* The program computes for as long as the GPU draws, but never at the same time. */
void takes_turns(void)
{
    gpu_frames(compute_then_read);
}

static sem_t asked, answered;

static void *serve(void *step)
{
    for (int count = 0; sem_wait(&asked) == 0; count++) {
        (*(void (**)(int))step)(count);
        sem_post(&answered);
    }
    return NULL;
}

/* The thread makes a step for each request, and is left waiting at exit. */
static void start_thread(const char *name, void (*step)(int count))
{
    static void (*kept_step)(int);
    kept_step = step;
    pthread_t thread;
    CHECK(sem_init(&asked, 0, 0) == 0 && sem_init(&answered, 0, 0) == 0);
    CHECK(pthread_create(&thread, NULL, serve, &kept_step) == 0);
    CHECK(pthread_setname_np(thread, name) == 0);
}

static void frames_behind_thread(void (*step)(int count))
{
    struct context window = open_window(SIDE / 4);
    GLuint a = create_shader(4, "a");
    start_thread("game", step);
    sem_post(&asked);
    for (int frame = 0; frame < 100; frame++) {
        sem_wait(&answered);
        sem_post(&asked);
        fill(a, SIDE / 4, 1);
        present(&window);
    }
}

/* Even, and at a usual rate, but held back all the same. */
static void step_slowly(__attribute__((unused)) int count)
{
    burn_ms(1000.0 / 60);
}

void game_thread(void)
{
    frames_behind_thread(step_slowly);
}

static void step_and_rest(int count)
{
    burn_ms(count % 25 == 24 ? 45 : 7);
    hold_rate(60);
}

void capped_game_thread(void)
{
    frames_behind_thread(step_and_rest);
}

static void spin(__attribute__((unused)) int count)
{
    burn_ms(1e9);
}

/* A thread that is always busy, and that nothing waits for. */
void capped_beside_spinner(void)
{
    start_thread("mixer", spin);
    sem_post(&asked);
    capped();
}

static struct context loader_context;
static GLuint bake;

static void load(int count)
{
    if (!count) {
        CHECK(context_bind(&loader_context));
        create_target(SIDE);
    }
    fill(bake, SIDE, 8);
    glFinish();
}

/* A loader with a shared context keeps the GPU from the game now and then. */
void loader_thread(void)
{
    struct context window = open_window(SIDE);
    GLuint a = create_shader(60, "a");
    bake = create_shader(61, "bake");
    loader_context = context_create((struct context_options){.share = &window});
    start_thread("loader", load);
    sem_post(&asked);
    sem_wait(&answered);
    for (int frame = 0; frame < 150; frame++) {
        if (frame % 30 == 20)
            sem_post(&asked);
        fill(a, SIDE, 1);
        present(&window);
    }
    for (int i = 0; i < 5; i++)
        sem_wait(&answered);
}
