/* Gives the driver its buffers and presents them, as Mesa's DRI3 and Wayland loaders do. Pbuffers
 * come here too, but EGL never swaps them. */
#ifndef RIG_WINDOW_H
#define RIG_WINDOW_H

#include <GL/gl.h>
#include <GL/internal/dri_interface.h>

#include "loader/swap_chain.h"

/* What windows need of their screen. */
struct window_screen {
    __DRIscreen *handle;
    const __DRIimageExtension *image;
    const __DRI2flushExtension *flush;
    const __DRIswrastLoaderExtension *window_system;
};

struct window {
    struct window *next;
    const struct window_screen *screen;
    __DRIdrawable *drawable;
    void *window_system_data;

    int width, height;
    __DRIimage *front, *back[MAX_BUFFERS];
    struct swap_chain chain;
};

/* For the driver. It takes a drawable's private data to be a struct window. */
extern const __DRIimageLoaderExtension window_image_loader;

/* `context` is the calling thread's, or NULL. */
void window_swap(struct window *window, __DRIcontext *context);

void window_free_buffers(struct window *window);

#endif
