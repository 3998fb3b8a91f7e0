/* Programs that do not run flat out: they are capped, play video, or draw on input. */
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"
#include "list.h"
#include "stage.h"
#include "truth.h"

static void capped_frames(double fps, int collect_every)
{
    struct context window = open_window(SIDE / 2);
    GLuint a = create_shader(4, "a");
    for (int frame = 0; frame < 2 * fps; frame++) {
        burn_ms(1 + frame % 3 * 0.5);
        if (collect_every && frame % collect_every == collect_every - 1) {
            plant_hitch();
            burn_ms(25);
        }
        fill(a, SIDE / 2, 1);
        present(&window);
        hold_rate(fps);
    }
}

void capped(void)
{
    capped_frames(60, 0);
}

void capped_oddly(void)
{
    capped_frames(83, 0);
}

void capped_collector(void)
{
    capped_frames(60, 23);
}

/* A player of 24 fps that needs more than a picture's time for each, and so drops every other. */
void dropping_video(void)
{
    struct context window = open_window(SIDE);
    GLuint scaler = create_shader(60, "scaler");
    double picture_ms = 1000.0 / 24, fill_ms = 1e9;
    for (int trial = 0; trial < 3; trial++) {
        double start_ms = now_ms();
        fill(scaler, SIDE, 2);
        glFinish();
        fill_ms = (now_ms() - start_ms) / 2 < fill_ms ? (now_ms() - start_ms) / 2 : fill_ms;
    }
    for (int frame = 0; frame < 30; frame++) {
        fill(scaler, SIDE, (int)(1.35 * picture_ms / fill_ms + 0.5));
        present(&window);
        hold_rate(12);
    }
}

void typing(void)
{
    struct context window = open_window(SIDE);
    GLuint cells = create_shader(60, "cells");
    unsigned random = 1;
    for (int key = 0; key < 22; key++) {
        fill(cells, SIDE, 1);
        present(&window);
        if (key < 21)
            await_input_ms(key % 7 == 6 ? 350 : 40 + rand_r(&random) % 90);
    }
}

void scrolling(void)
{
    struct context window = open_window(SIDE / 2);
    GLuint a = create_shader(4, "a");
    for (int frame = 0; frame < 100; frame++) {
        if (frame && frame % 25 == 0)
            await_input_ms(300 + 3 * frame);
        hold_rate(60);
        fill(a, SIDE / 2, 1);
        present(&window);
    }
}

/* As when a game reads a file from a slow disk. */
void stalls_in_play(void)
{
    struct context window = open_window(SIDE / 2);
    GLuint a = create_shader(4, "a");
    for (int frame = 0; frame < 100; frame++) {
        if (frame % 30 == 29) {
            plant_hitch();
            sleep_ms(300);
        }
        fill(a, SIDE / 2, 1);
        present(&window);
        hold_rate(60);
    }
}

/* For a second, as by Ctrl-Z. */
void stopped(void)
{
    struct context window = open_window(SIDE / 4);
    GLuint a = create_shader(2, "a");
    pid_t game = getpid(), stopper = fork();
    if (!stopper) {
        sleep_ms(500);
        kill(game, SIGSTOP);
        sleep_ms(1000);
        kill(game, SIGCONT);
        _exit(0);
    }
    for (int frame = 0; frame < 200; frame++) {
        burn_ms(5);
        fill(a, SIDE / 8, 1);
        present(&window);
    }
    CHECK(waitpid(stopper, NULL, 0) == stopper);
}
