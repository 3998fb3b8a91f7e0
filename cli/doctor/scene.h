/* A frame made of the kinds of work that timers get wrong, sized to the driver's speed. */
#pragma once

#include "doctor/headless.h"
#include "records/vocabulary.h"

enum part {
    PART_CLEAR,
    PART_LIGHT,
    PART_CORNER,
    PART_MEDIUM,
    PART_VERTEX,
    PART_UPLOAD,
    PART_COMPUTE,
    PART_COUNT
};

struct scene_size {
    int pixels;              /* of the viewport's side */
    int repeats[PART_COUNT]; /* 0 for a part that is left out */
    double think_ms;         /* CPU work, spread between the light part's draws */
};

/* Where the drawing thread's time went, by its own clock. */
struct thread_times {
    double program_ms, sleep_ms, gl_ms;
    double finish_ms;    /* of gl_ms, what is surely a wait for the GPU */
    double preempted_ms; /* of program_ms, that without a core */
};

struct scene {
    struct headless gl;
    struct scene_size size;
    GLuint programs[PART_COUNT]; /* 0 for a part that is no draw */
};

extern const char *const part_titles[PART_COUNT];
extern const enum fips_op part_ops[PART_COUNT];

/* Returns NULL, or what went wrong. */
const char *scene_open(struct scene *scene);

/* Chooses `size`. */
void scene_calibrate(struct scene *scene);

/* Two of the parts, in a frame that is short of CPU. */
struct scene_size scene_starved_size(const struct scene *scene);

/* The reference: the time of these parts, drawn together while the GPU does nothing else. Gives the
 * time inside their calls too, unless `calls_ms` is NULL. */
double scene_time_ms(const struct scene *scene, enum part first, enum part last, double *calls_ms);

/* All parts, with a CPU sleep between two draws of the light one, and a swap. Adds to `times`. */
void scene_draw_frame(struct scene *scene, struct thread_times *times);
