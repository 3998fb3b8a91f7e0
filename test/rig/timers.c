/* Usage: rig-timers INSTANCES
 *
 * Times one draw on the simulated GPU in each of GL's ways, and prints the results as JSON. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "scene.h"

static GLsizei instances;

static void draw(void)
{
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, instances);
}

static uint64_t result(GLuint query)
{
    GLuint64 value;
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &value);
    return value;
}

static uint64_t read_clock(void)
{
    GLint64 time;
    glGetInteger64v(GL_TIMESTAMP, &time);
    return time;
}

static void print(const char *name, uint64_t ns)
{
    printf(", \"%s\": %" PRIu64, name, ns);
}

/* Polls, so that the result has to arrive while no thread waits in the kernel. */
static void time_by_timestamps(void)
{
    GLuint queries[2], available = GL_FALSE;
    glGenQueries(LENGTH(queries), queries);
    uint64_t start_ns = now_ns();
    print("clock_before_ns", read_clock());
    glQueryCounter(queries[0], GL_TIMESTAMP);
    draw();
    glQueryCounter(queries[1], GL_TIMESTAMP);
    glFlush();
    while (!available) {
        usleep(500);
        glGetQueryObjectuiv(queries[1], GL_QUERY_RESULT_AVAILABLE, &available);
    }
    print("available_after_ns", now_ns() - start_ns);
    print("first_timestamp_ns", result(queries[0]));
    print("second_timestamp_ns", result(queries[1]));
    print("clock_after_ns", read_clock());
}

static void time_by_elapsed_query(void)
{
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_TIME_ELAPSED, query);
    draw();
    glEndQuery(GL_TIME_ELAPSED);
    print("elapsed_ns", result(query));
}

static void time_by_fence(void)
{
    uint64_t start_ns = now_ns();
    draw();
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    while (glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, 1000000) == GL_TIMEOUT_EXPIRED)
        continue;
    print("signalled_after_ns", now_ns() - start_ns);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    instances = strtol(argv[1], NULL, 10);
    glUseProgram(scene_open(API_CORE).red);
    /* The first draw compiles, and may make the driver clear things. */
    draw();
    glFinish();

    printf("{\"instances\": %d", instances);
    time_by_timestamps();
    time_by_elapsed_query();
    time_by_fence();
    puts("}");
    CHECK_GL_ERROR(GL_NO_ERROR);
    return 0;
}
