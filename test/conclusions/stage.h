/* What the cases draw with: windows, textures, and shaders of a chosen cost.
 *
 * Every side in pixels is divided by the program's DIVISOR, and every draw has its LAYERS, so that
 * slow renderers and fast ones can run the same frames. On the simulated GPU, a draw states its
 * cost in its number of instances instead. */
#ifndef CONCLUSIONS_STAGE_H
#define CONCLUSIONS_STAGE_H

#include "program.h"

/* The side of most windows and draws. */
enum {
    SIDE = 256
};

struct target {
    GLuint framebuffer, texture;
};

/* A window with a context of its own, which becomes current. */
struct context open_window(int side);
void use_window(const struct context *window);
void close_context(const struct context *window);

/* Each fragment reads the bound texture and then costs `sines` sines. */
GLuint create_shader(int sines, const char *label);

/* The same work as a compute shader, and a run of it for each pixel of a square. */
GLuint create_compute_shader(int sines, const char *label);
void dispatch(GLuint program, int side);

/* Covers a square `times` times. */
void fill(GLuint program, int side, int times);

/* Prints the ms that a usual fill takes. */
void speed(void);

/* Replaces the bound texture's image with one that the driver has to convert. At most 4096. */
void upload(int side);

/* Leaves the framebuffer bound. */
struct target create_target(int side);
void delete_target(struct target target);
void blit_to_window(struct target target, int side);

/* Swaps, and ends the frame. */
void present(const struct context *window);

#endif
