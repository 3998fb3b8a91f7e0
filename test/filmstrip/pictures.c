/* Draws a known picture in each frame, on the kind of surface that its arguments describe. */
#include "pictures.h"

#include <fips.h>

static void paint(int x, int y, int width, int height, int red, int green, int blue)
{
    glScissor(x, y, width, height);
    glClearColor((float)red / 255, (float)green / 255, (float)blue / 255, 0.5F);
    glClear(GL_COLOR_BUFFER_BIT);
}

/* Above: orange, and black with a green line in every eight. Below: blue, and the frame's grey. */
static void draw(int width, int height, int frame)
{
    int x = width / 2, y = height / 2, grey = 10 * frame % 256;
    glEnable(GL_SCISSOR_TEST);
    paint(0, y, x, y, 255, 128, 0);
    paint(x, y, x, y, 0, 0, 0);
    for (int line = x; line < width; line += 8)
        paint(line, y, 1, y, 0, 255, 0);
    paint(0, 0, x, y, 0, 0, 255);
    paint(x, 0, x, y, grey, grey, grey);
}

static void draw_offscreen(int width, int height)
{
    GLuint framebuffer, renderbuffer;
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, option_number("samples", 0), GL_RGBA8, width,
                                     height);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              renderbuffer);
    glViewport(0, 0, width, height);
}

static void end_frame(void)
{
    if (option("mark_before"))
        FIPS_FRAME_END();
    if (option("flush"))
        glFlush();
    if (option("finish"))
        glFinish();
    if (!option("flush") && !option("finish"))
        surface_swap();
    if (option("mark_after"))
        FIPS_FRAME_END();
    if (option("let_go")) {
        surface_bind(false);
        surface_bind(true);
    }
}

int main(int argc, char **argv)
{
    options_init(argv + (argc > 0));
    int width = option_number("width", 64), height = option_number("height", 48);
    surface_open(width, height);
    if (option("probe")) {
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[4]){0});
        return glGetError() != GL_NO_ERROR;
    }
    if (option("offscreen"))
        draw_offscreen(width, height);
    if (option("disturb"))
        state_init();
    if (option("slow_start")) {
        paint(0, 0, width, height, 255, 255, 255);
        usleep(110000); /* long enough for the clock to end a frame */
    }
    for (int i = 0; i < option_number("loading", 0); i++) {
        paint(0, 0, width, height, 255, 255, 255);
        glFinish();
    }
    for (int frame = 0; frame < option_number("frames", 6); frame++) {
        if (frame == option_number("grow_at", -1))
            surface_resize(width *= 2, height *= 2);
        if (frame == option_number("shrink_at", -1))
            surface_resize(width /= 4, height /= 2);
        draw(width, height, frame);
        if (option("disturb"))
            state_disturb();
        end_frame();
        if (option("disturb")) {
            state_print();
            state_calm();
        }
    }
    CHECK_GL_ERROR(GL_NO_ERROR);
    if (option("window_first"))
        surface_destroy_window();
    if (option("context_first"))
        surface_destroy_context();
    if (!option("just_exit"))
        surface_bind(false);
    if (!option("just_exit") && !option("context_first"))
        surface_destroy_context();
    return 0;
}
