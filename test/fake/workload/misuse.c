/* Mistakes that a profiler could make, to show that the driver catches each. */
#include "workload.h"

#include <string.h>

static void nested_query(GLuint query)
{
    glBeginQuery(GL_TIME_ELAPSED, query);
    glBeginQuery(GL_TIME_ELAPSED, query + 1);
    glEndQuery(GL_TIME_ELAPSED);
}

static void unknown_name(GLuint query)
{
    glQueryCounter(query + 1, GL_TIMESTAMP);
}

static void wrong_target(GLuint query)
{
    glQueryCounter(query, GL_TIMESTAMP);
    glBeginQuery(GL_TIME_ELAPSED, query);
}

static void inside_begin(GLuint query)
{
    glBegin(GL_TRIANGLES);
    glQueryCounter(query, GL_TIMESTAMP);
    glEnd();
}

static void inside_list(GLuint query)
{
    glNewList(1, GL_COMPILE);
    glQueryCounter(query, GL_TIMESTAMP);
    glEndList();
}

static void early_read(GLuint query)
{
    GLuint64 ns;
    glQueryCounter(query, GL_TIMESTAMP);
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &ns);
}

static void into_query_buffer(GLuint query)
{
    glBindBuffer(GL_QUERY_BUFFER, create_buffer());
    early_read(query);
}

static void foreign_state(GLuint query)
{
    get_integer(GL_GPU_DISJOINT_EXT);
}

static void foreign_entry_point(GLuint query)
{
    glQueryCounterEXT(query, GL_TIMESTAMP);
}

static void unknown_entry_point(GLuint query)
{
    eglGetProcAddress("glNonsense")();
}

static void no_context(GLuint query)
{
    make_current(NULL);
    glDeleteQueries(1, &query);
}

static void get_error(GLuint query)
{
    glGetError();
}

#define ROW(name) #name, name

static const struct {
    const char *name;
    void (*make)(GLuint query);
} mistakes[] = {
    {ROW(nested_query)},        {ROW(unknown_name)},  {ROW(wrong_target)},
    {ROW(inside_begin)},        {ROW(inside_list)},   {ROW(early_read)},
    {ROW(into_query_buffer)},   {ROW(foreign_state)}, {ROW(foreign_entry_point)},
    {ROW(unknown_entry_point)}, {ROW(no_context)},    {ROW(get_error)},
};

void scenario_misuse(void)
{
    GLuint query;
    glGenQueries(1, &query);
    for (size_t i = 0; i < LENGTH(mistakes); i++)
        if (strcmp(mistakes[i].name, text_option("mistake", "")) == 0)
            mistakes[i].make(query);
}
