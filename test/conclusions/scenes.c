/* Runs in which only one stretch is of interest. There, "a" has 75% and "b" 25%. */
#include "list.h"
#include "stage.h"
#include "truth.h"

static void play(const struct context *window, int frames)
{
    GLuint a = create_shader(30, "a"), b = create_shader(31, "b");
    start_main_scene();
    for (int frame = 0; frame < frames; frame++) {
        fill(a, SIDE, 3);
        fill(b, SIDE, 1);
        present(window);
    }
    end_main_scene();
}

static void show_menu(const struct context *window, int frames)
{
    GLuint menu = create_shader(1, "menu");
    for (int frame = 0; frame < frames; frame++) {
        fill(menu, SIDE, 1);
        sleep_ms(10);
        present(window);
    }
}

void loading(void)
{
    struct context window = open_window(SIDE);
    for (int frame = 0; frame < 8; frame++) {
        /* On any machine, it lasts long enough to be a scene. */
        for (double end_ms = now_ms() + 50; now_ms() < end_ms;)
            upload(4096);
        upload(2);
        present(&window);
    }
    play(&window, 140);
}

/* The pause lies inside the first frame of play. */
void pause_then_play(void)
{
    struct context window = open_window(SIDE);
    show_menu(&window, 8);
    sleep_ms(700);
    play(&window, 140);
}

/* The second level is the shorter, and draws something else. */
void two_levels(void)
{
    struct context window = open_window(SIDE);
    show_menu(&window, 30);
    play(&window, 130);
    GLuint cave = create_shader(32, "cave");
    for (int frame = 0; frame < 100; frame++) {
        fill(cave, SIDE, 2);
        present(&window);
    }
}
