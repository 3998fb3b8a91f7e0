/* Programs whose frames are easily miscounted. */
#include "list.h"
#include "stage.h"
#include "truth.h"

/* An editor with a detached panel, whose swap ends no frame. */
void two_windows(void)
{
    struct context editor = open_window(SIDE);
    GLuint scene = create_shader(40, "scene");
    struct context side = open_window(SIDE / 2);
    GLuint panel = create_shader(4, "panel");
    for (int frame = 0; frame < 250; frame++) {
        use_window(&editor);
        fill(scene, SIDE, 1);
        present(&editor);
        use_window(&side);
        fill(panel, SIDE / 2, 1);
        context_swap(&side);
    }
}

/* The window with the work is opened last, and is not the one that swaps most often. */
void three_windows(void)
{
    struct context meter = open_window(SIDE / 4);
    GLuint needle = create_shader(2, "needle");
    struct context side = open_window(SIDE / 2);
    GLuint panel = create_shader(4, "panel");
    struct context editor = open_window(SIDE);
    GLuint scene = create_shader(60, "scene");
    for (int frame = 0; frame < 180; frame++) {
        use_window(&meter);
        for (int i = 0; i < 2; i++) {
            fill(needle, SIDE / 4, 1);
            context_swap(&meter);
        }
        if (frame % 2) {
            use_window(&side);
            fill(panel, SIDE / 2, 1);
            context_swap(&side);
        }
        use_window(&editor);
        fill(scene, SIDE, 1);
        present(&editor);
    }
}

static void splash_then(void (*end_offscreen_frame)(void))
{
    struct context window = open_window(SIDE);
    GLuint a = create_shader(60, "a");
    for (int frame = 0; frame < 3; frame++) {
        fill(a, SIDE, 1);
        present(&window);
    }
    create_target(SIDE);
    start_main_scene();
    for (int frame = 0; frame < 250; frame++) {
        fill(a, SIDE, 1);
        end_offscreen_frame();
        end_frame();
    }
}

/* A splash screen, and then no more swaps. */
void goes_offscreen(void)
{
    splash_then(glFinish);
}

static void read_texel(void)
{
    GLubyte texel[4];
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texel);
}

/* The same, as when a video is exported. */
void goes_to_readback(void)
{
    splash_then(read_texel);
}
