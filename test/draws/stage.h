/* One shader, whose cost for each pixel is set by the bound texture, and things to draw with it. */
#pragma once

#include "program.h"

enum {
    SIDE = 128,
    MOST_VERTICES = 96,
    VERTEX_BYTES = 2 * sizeof(float)
};

/* Triangles that each cover half of the square from 0 to 1. */
extern float vertices[2 * MOST_VERTICES];

void open_stage(enum api api);

/* Clears and returns true, until the last frame has been shown. */
bool next_frame(void);
int frame_number(void);

/* The next draws cover the window, or else the square of four pixels with that number. */
void place_everywhere(void);
void place_at(int number);

/* More sines for each pixel, and a time that makes no difference. */
void set_uniforms(int more_sines, float seconds);

/* These leave what they create bound. */
GLuint create_texture(int side, GLubyte sines);
GLuint create_buffer(GLenum target, size_t bytes, const void *data);
GLuint create_mesh(int vertex_count);
void point_at(const void *pointer);
