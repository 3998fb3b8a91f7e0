/* A GL context with a surface of its own. A program links context_egl.c or context_glx.c. */
#ifndef SUPPORT_CONTEXT_H
#define SUPPORT_CONTEXT_H

#include <stdbool.h>

#include "window.h"

enum api {
    API_COMPAT,
    API_CORE,
    API_GLES2,
    API_GLES3,
};

struct context {
    enum api api;
    void *display;
    void *handle;
    uintptr_t surface;
    void *swap_with_damage;
};

struct context_options {
    enum api api;
    const struct context *share;

    /* The rest is for EGL only. */
    bool debug;
    bool no_error;
    int side;                     /* Of the pbuffer; 0 for WINDOW_SIZE. */
    const struct window *window;  /* NULL for a pbuffer, which needs no display server. */
    const char *swap_with_damage; /* The name of a function to use instead of eglSwapBuffers. */
};

/* From "compat", "core", "gles2" or "gles3". */
enum api api_from_name(const char *name);

struct context context_create(struct context_options options);
bool context_bind(const struct context *context);
void context_unbind(const struct context *context);
void context_swap(const struct context *context);

/* Leaves the surface, so that a context destroyed while current can go on drawing. */
void context_destroy(const struct context *context);

void *context_proc_address(const char *name);

/* EXTENSION(glFooEXT)(...) calls a function that the libraries need not export. */
#define EXTENSION(name) ((__typeof__(name) *)context_proc_address(#name))

#endif
