/* Programs in which something grows or repeats, and some in which it only seems to. */
#include "list.h"
#include "stage.h"
#include "truth.h"

enum {
    FRAMES = 150
};

static void uploading_frames(int uploads, bool deletes)
{
    struct context window = open_window(SIDE / 2);
    GLuint a = create_shader(4, "a"), texture;
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame < uploads) {
            glGenTextures(1, &texture);
            glBindTexture(GL_TEXTURE_2D, texture);
            upload(256);
        }
        fill(a, SIDE / 2, 1);
        present(&window);
        if (deletes)
            glDeleteTextures(1, &texture);
        hold_rate(60);
    }
}

void leaks_textures(void)
{
    uploading_frames(FRAMES, false);
}

void streams_textures(void)
{
    uploading_frames(FRAMES, true);
}

void fills_a_cache(void)
{
    uploading_frames(FRAMES * 4 / 5, false);
}

/* Particles are added, and never die. */
void gathers_particles(void)
{
    struct context window = open_window(SIDE);
    GLuint sky = create_shader(10, "sky"), particles = create_shader(40, "particles");
    for (double start_ms = now_ms(); now_ms() < start_ms + 2500;) {
        fill(sky, SIDE, 1);
        fill(particles, SIDE / 4, 8 + (int)(now_ms() - start_ms) / 50);
        present(&window);
    }
}

/* A program that forgets to keep its shader. */
void links_every_frame(void)
{
    struct context window = open_window(SIDE / 4);
    for (int frame = 0; frame < 40; frame++) {
        GLuint program = create_shader(4 + frame, NULL);
        glUseProgram(program);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glDeleteProgram(program);
        present(&window);
    }
    glFinish(); /* zink crashes if the process exits while it is compiling */
}

/* Each scene costs more than the last, which is no trend. */
void benchmark(void)
{
    static const char *const labels[] = {"s1", "s2", "s3", "s4", "s5", "s6", "s7"};
    struct context window = open_window(SIDE);
    for (int scene = 0; scene < 7; scene++) {
        GLuint shader = create_shader(30 + 10 * scene, labels[scene]);
        fill(shader, SIDE, 1);
        present(&window);
        for (double start_ms = now_ms(); now_ms() < start_ms + 450;) {
            fill(shader, SIDE, 1);
            present(&window);
        }
    }
}
