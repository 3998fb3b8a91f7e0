/* Programs whose rows are easily split, or weighted wrongly. A draw of "a" costs about as much
 * as one of "b", so three draws to one are 75% and 25%. */
#include "list.h"
#include "stage.h"
#include "truth.h"

enum {
    FRAMES = 140
};

/* As when full screen is toggled. In all, "a" has twice the time of "b". */
void new_context(void)
{
    for (int round = 0; round < 4; round++) {
        struct context window = open_window(SIDE);
        GLuint a = create_shader(60, "a"), b = round ? 0 : create_shader(120, "b");
        for (int frame = 0; frame < 45; frame++) {
            fill(a, SIDE, 1);
            if (b)
                fill(b, SIDE, 1);
            present(&window);
        }
        close_context(&window);
    }
}

/* Shaders are reloaded: "a" is linked again, and later replaced by a copy. */
void relink(void)
{
    struct context window = open_window(SIDE);
    GLuint a = create_shader(30, "a"), b = create_shader(31, "b");
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == FRAMES / 4 || frame == FRAMES / 2)
            CHECK(program_link(a));
        if (frame == 3 * FRAMES / 4) {
            glDeleteProgram(a);
            a = create_shader(30, "a");
        }
        fill(a, SIDE, 3);
        fill(b, SIDE, 1);
        present(&window);
    }
}

static void push_numbered(const char *word, int number)
{
    char name[32];
    snprintf(name, sizeof(name), "%s %d", word, number);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

void numbered_group(void)
{
    struct context window = open_window(SIDE);
    GLuint a = create_shader(30, "a"), b = create_shader(31, "b");
    for (int frame = 0; frame < FRAMES; frame++) {
        push_numbered("Frame", frame);
        fill(a, SIDE, 3);
        glPopDebugGroup();
        fill(b, SIDE, 1);
        present(&window);
    }
}

/* No draw is ever in a group that was seen before. */
void nested_groups(void)
{
    struct context window = open_window(SIDE);
    GLuint a = create_shader(30, "a"), b = create_shader(31, "b");
    for (int frame = 0; frame < FRAMES; frame++) {
        push_numbered("Frame", frame);
        for (int i = 0; i < 3; i++) {
            push_numbered("Job", 3 * frame + i);
            fill(a, SIDE, 1);
            glPopDebugGroup();
        }
        fill(b, SIDE, 1);
        glPopDebugGroup();
        present(&window);
    }
}

void temporary_target(void)
{
    struct context window = open_window(SIDE);
    GLuint a = create_shader(30, "a"), b = create_shader(31, "b");
    for (int frame = 0; frame < FRAMES; frame++) {
        struct target target = create_target(SIDE);
        fill(a, SIDE, 3);
        delete_target(target);
        fill(b, SIDE, 1);
        present(&window);
    }
}

/* The target of "a" has another size in each frame. Its mean area is that of the window. */
void dynamic_resolution(void)
{
    struct context window = open_window(SIDE);
    GLuint a = create_shader(30, "a"), b = create_shader(31, "b");
    struct target target = create_target(SIDE);
    for (int frame = 0; frame < FRAMES; frame++) {
        int side = SIDE - 32 + frame * 23 % 64;
        delete_target(target);
        target = create_target(side);
        fill(a, side, 3);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        fill(b, SIDE, 1);
        present(&window);
    }
}

/* Every frame makes the same calls, but "a" is large in one of four. It has 50%. */
void one_in_four(void)
{
    struct context window = open_window(SIDE);
    GLuint a = create_shader(60, "a"), b = create_shader(61, "b");
    for (int frame = 0; frame < 500; frame++) {
        fill(a, frame % 4 ? 1 : SIDE, 1);
        fill(b, SIDE / 2, 1);
        present(&window);
    }
}

/* "b" is drawn in one frame of 25, fifteen times over. It has 37%. */
void rare_draw(void)
{
    struct context window = open_window(SIDE);
    GLuint a = create_shader(60, "a"), b = create_shader(61, "b");
    for (int frame = 0; frame < 7 * 25; frame++) {
        fill(a, SIDE, 1);
        if (frame % 25 == 12)
            fill(b, SIDE, 15);
        present(&window);
    }
}

/* "blur" is compute work about as expensive as "a", for whose picture it has to wait. */
void compute_after_draw(void)
{
    struct context window = open_window(SIDE);
    GLuint a = create_shader(30, "a"), blur = create_compute_shader(31, "blur");
    struct target target = create_target(SIDE);
    for (int frame = 0; frame < FRAMES; frame++) {
        glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
        glBindTexture(GL_TEXTURE_2D, 0);
        fill(a, SIDE, 1);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glBindTexture(GL_TEXTURE_2D, target.texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        dispatch(blur, SIDE);
        present(&window);
    }
}
