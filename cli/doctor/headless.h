/* A GL context that needs no display, for the doctor, the demo and the benchmark. */
#pragma once

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdbool.h>

struct headless {
    EGLDisplay display;
    EGLSurface surface;
    EGLContext context;
    bool has_fences;
    GLsync last_frame;
};

/* Makes a desktop GL context, or failing that a GLES one, current on a square pbuffer. Returns
 * NULL, or what went wrong. */
const char *headless_open(struct headless *headless, int size);

/* zink's threads can crash a process that exits without this. */
void headless_close(const struct headless *headless);

/* Like a window's swap, flushes and keeps the CPU at most a frame ahead of the GPU. */
void headless_swap(struct headless *headless);

/* Links two shaders written for both GLSL 1.20 and ES 1.00, with `position` as attribute 0. Exits
 * with the driver's log if that fails. */
GLuint headless_program(const char *vertex, const char *fragment);

/* The same for GLSL 4.30 and ES 3.10. 0 if the context has no compute shaders. */
GLuint headless_compute_program(const char *source);

/* Points attribute 0 at `count` vertices, whose first four are a strip over the whole viewport. */
void headless_vertices(int count);
