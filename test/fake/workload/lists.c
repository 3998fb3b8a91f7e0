/* Programs that use display lists and glBegin. */
#include "workload.h"

enum {
    FRAMES = 10,
    LIST = 1
};

/* The list is compiled anew in each frame, in the middle of a span, and switches programs. All of a
 * program's draws cost the same, since work done while a list is open can only be estimated. */
void scenario_lists(void)
{
    bool execute = option("execute", false);
    GLuint first = create_program(), second = create_program();

    for (int frame = 0; frame < FRAMES; frame++) {
        draw_with(first, MS(1));
        glNewList(LIST, execute ? GL_COMPILE_AND_EXECUTE : GL_COMPILE);
        draw(MS(1));
        glUseProgram(second);
        glEndList();
        draw(execute ? MS(3) : MS(1));

        glUseProgram(first);
        glCallList(LIST);
        fake_cost(0, MS(3));
        glBegin(GL_TRIANGLES);
        glEnd();
        swap();
    }
}

/* Whenever the list is called, it begins a GL_TIME_ELAPSED query that a profiler cannot see. */
void scenario_listed_query(void)
{
    GLuint program = create_program(), query;
    glGenQueries(1, &query);
    glNewList(LIST, GL_COMPILE);
    fake_excuse_next();
    glBeginQuery(GL_TIME_ELAPSED, query);
    draw(MS(2));
    fake_excuse_next();
    glEndQuery(GL_TIME_ELAPSED);
    glEndList();

    for (int frame = 0; frame < FRAMES; frame++) {
        draw_with(program, MS(1) + frame);
        glCallList(LIST);
        swap();
    }
}

void scenario_unbalanced_list(void)
{
    glNewList(LIST, GL_COMPILE);
    glBegin(GL_TRIANGLES);
    glEndList();

    for (int frame = 0; frame < FRAMES; frame++) {
        fake_cost(0, MS(1));
        glClear(GL_COLOR_BUFFER_BIT);
        glCallList(LIST);
        glEnd();
        swap();
    }
}
