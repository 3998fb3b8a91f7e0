/* A frame made of the kinds of work that timers get wrong, sized to the driver's speed. */
#pragma once

#include "doctor/headless.h"
#include "model/vocabulary.h"

enum part {
    PART_CLEAR,
    PART_LIGHT,
    PART_CORNER,
    PART_MEDIUM,
    PART_VERTEX,
    PART_UPLOAD,
    PART_COUNT
};

struct scene_size {
    int pixels; /* of the viewport's side */
    int repeats[PART_COUNT];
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

/* The reference: the time of these parts, drawn together while the GPU does nothing else. */
double scene_time_ms(const struct scene *scene, enum part first, enum part last);

/* All parts, with a CPU sleep between two draws of the light one, and a swap. */
void scene_draw_frame(struct scene *scene);
