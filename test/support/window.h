/* Native windows, on the server that the environment names. They last until the program ends. */
#ifndef SUPPORT_WINDOW_H
#define SUPPORT_WINDOW_H

#include <stdint.h>

/* The side of every window and pbuffer, in pixels. */
enum {
    WINDOW_SIZE = 16
};

struct window {
    unsigned egl_platform;
    void *display;
    uintptr_t handle;
};

/* One connection for the whole process. X errors are ignored: the failing call reports them. */
void *window_x11_display(void);

/* A `visual_id` of 0 means the screen's default. */
struct window window_open_x11(unsigned long visual_id);

struct window window_open_wayland(void);

#endif
