/* These measure the driver as a profiler would, and print what it told them. */
#include "workload.h"

#include <pthread.h>
#include <time.h>

static uint64_t query_result(GLuint query)
{
    GLuint64 result;
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &result);
    return result;
}

static GLuint create_query(void)
{
    GLuint query;
    glGenQueries(1, &query);
    return query;
}

static GLuint stamp(void)
{
    GLuint query = create_query();
    glQueryCounter(query, GL_TIMESTAMP);
    return query;
}

static uint64_t gpu_clock_ns(void)
{
    GLint64 ns;
    glGetInteger64v(GL_TIMESTAMP, &ns);
    return ns;
}

/* A draw of 4 ms, then a span of two draws of 1 ms with 10 ms of the program's work between. */
void scenario_probe_spans(void)
{
    uint64_t issued_ns = gpu_clock_ns();
    GLuint first = stamp(), elapsed = create_query();
    draw(MS(4));
    GLuint before = stamp();
    glBeginQuery(GL_TIME_ELAPSED, elapsed);
    draw(MS(1));
    fake_work(MS(10));
    draw(MS(1));
    glEndQuery(GL_TIME_ELAPSED);
    GLuint after = stamp();
    swap();
    GLuint swapped = stamp();
    glFinish();
    print_fact("start_delay_ns", query_result(first) - issued_ns);
    print_fact("elapsed_ns", query_result(elapsed));
    print_fact("stamped_ns", query_result(after) - query_result(before));
    print_fact("swap_ns", query_result(swapped) - query_result(after));
}

/* A dispatch of 3 ms between two timestamps. `order` 1 flushes before the second, 2 also has
 * the GPU wait for a fence, and 3 polls that fence first. */
void scenario_probe_compute(void)
{
    uint64_t order = option("order", 0);
    glUseProgram(create_program());
    GLuint before = stamp();
    fake_cost(0, MS(3));
    glDispatchCompute(1, 1, 1);
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (order >= 1)
        glFlush();
    if (order >= 3)
        glClientWaitSync(fence, 0, 0);
    if (order >= 2)
        glWaitSync(fence, 0, UINT64_MAX);
    glDeleteSync(fence);
    GLuint after = stamp();
    glFinish();
    print_fact("stamped_ns", query_result(after) - query_result(before));
}

/* How long the result of a draw of 1 ms takes to come. */
void scenario_probe_latency(void)
{
    uint64_t start_ns = fake_now_ns();
    draw(MS(1));
    GLuint query = stamp(), available = false;
    glFlush();
    while (!available) {
        fake_sleep(US(100));
        glGetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &available);
    }
    print_fact("available_ns", fake_now_ns() - start_ns);
    print_fact("stamp_ns", query_result(query) - start_ns);
}

static GLint fence_status(GLsync fence)
{
    GLint status;
    glGetSynciv(fence, GL_SYNC_STATUS, 1, NULL, &status);
    return status;
}

/* A fence between draws of 3 and 5 ms. */
void scenario_probe_fence(void)
{
    draw(MS(3));
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    draw(MS(5));
    fake_sleep(MS(20));
    EXPECT(glClientWaitSync(fence, 0, 0) == GL_TIMEOUT_EXPIRED);

    uint64_t start_ns = fake_now_ns();
    EXPECT(glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, MS(1)) == GL_TIMEOUT_EXPIRED);
    EXPECT(fence_status(fence) == GL_UNSIGNALED);
    EXPECT(glClientWaitSync(fence, 0, UINT64_MAX) == GL_CONDITION_SATISFIED);
    print_fact("signalled_ns", fake_now_ns() - start_ns);
    EXPECT(fence_status(fence) == GL_SIGNALED);
    EXPECT(glClientWaitSync(fence, 0, 0) == GL_ALREADY_SIGNALED);
    glDeleteSync(fence);
}

static uint64_t cpu_clock_ns(void)
{
    struct timespec time;
    EXPECT(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time) == 0);
    return MS(1000) * time.tv_sec + time.tv_nsec;
}

static void *other_thread(void *unused)
{
    uint64_t start_ns = cpu_clock_ns();
    fake_work(MS(100));
    print_fact("other_cpu_ns", cpu_clock_ns() - start_ns);
    return NULL;
}

/* Each way to pass time takes a different power of two, so a sum shows which ones it holds. */
void scenario_probe_clocks(void)
{
    uint64_t start_ns = cpu_clock_ns();
    fake_work(MS(1));
    fake_sleep(MS(2));
    fake_cost(MS(4), MS(8));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glFinish();
    fake_settings()->refresh_ns = fake_now_ns() + MS(16);
    swap();

    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, other_thread, NULL) == 0);
    EXPECT(pthread_join(thread, NULL) == 0);
    print_fact("cpu_ns", cpu_clock_ns() - start_ns);
}
