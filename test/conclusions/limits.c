/* Programs that hold their own frame rate down, and leave the GPU idle. */
#include <poll.h>

#include "list.h"
#include "stage.h"
#include "truth.h"

static void light_frames(void (*pass_time)(void))
{
    struct context window = open_window(SIDE / 2);
    GLuint a = create_shader(4, "a");
    for (int frame = 0; frame < 80; frame++) {
        fill(a, SIDE / 2, 1);
        present(&window);
        pass_time();
    }
}

static void sleep_a_while(void)
{
    sleep_ms(12);
}

void limiter(void)
{
    light_frames(sleep_a_while);
}

static void poll_until_due(void)
{
    static double due_ms;
    double left_ms = due_ms - now_ms();
    if (left_ms > 0)
        poll(NULL, 0, (int)left_ms + 1);
    due_ms = now_ms() + 1000.0 / 60;
}

/* An event loop that aims at 60 fps, and so looks like vsync. */
void poll_limiter(void)
{
    light_frames(poll_until_due);
}

static void compute(void)
{
    burn_ms(12);
}

void busy_program(void)
{
    light_frames(compute);
}

static void convert_texture(void)
{
    upload(1536);
}

/* The driver does the work, on the program's thread. */
void busy_driver(void)
{
    light_frames(convert_texture);
}

/* A software renderer shades these vertices inside the call. They all lie in one place. */
void many_vertices(void)
{
    struct context window = open_window(SIDE / 4);
    GLuint marble = create_shader(1, "marble");
    for (int frame = 0; frame < 60; frame++) {
        glUseProgram(marble);
        for (int draw = 0; draw < 200; draw++)
            glDrawArrays(GL_TRIANGLES, 3, 3000);
        present(&window);
    }
}
