/* The known frame: one clear, two draws with a red program and three with a green one. The draws
 * add up, so a lost or repeated one shows in the pixels. scene.py holds what fips should report. */
#ifndef SUPPORT_SCENE_H
#define SUPPORT_SCENE_H

#include "program.h"

enum {
    SCENE_FRAMES = 6,
    SCENE_RED_DRAWS = 2,
    SCENE_GREEN_DRAWS = 3,
};

/* What one draw adds to the frame, as the arguments of a vec4. */
#define SCENE_RED "0.2, 0.0, 0.0, 0.0"
#define SCENE_GREEN "0.0, 0.2, 0.0, 0.0"

struct scene {
    struct context context;
    GLuint red;
    GLuint green;
};

/* A program that adds that colour. No two have the same sources, so each has a row of its own. */
GLuint scene_program(enum api api, const char *color);

/* Creates a context, makes it current, and compiles the programs. */
struct scene scene_open(enum api api);
struct scene scene_open_with(struct context_options options);

/* A new current context that shares the programs of `other`. */
struct scene scene_open_shared(const struct scene *other);

/* Covers the surface `count` times with whatever program is in use. */
void scene_cover(int count);

/* The calls of one frame, without the swap. */
void scene_draw(const struct scene *scene);

/* Draws and swaps SCENE_FRAMES times, checks the last picture, and waits for the GPU. */
void scene_play(const struct scene *scene);

/* The same with another way to paint the same picture. */
void scene_play_with(const struct scene *scene, void (*draw)(const struct scene *scene));

/* scene_play without the closing check that no GL error is pending. */
void scene_play_unchecked(const struct scene *scene);

/* Plays the scene in a new compatibility context, which stays current. */
void scene_run(void);

#endif
