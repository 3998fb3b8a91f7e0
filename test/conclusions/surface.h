/* What the cases present to. A program links surface_x11.c or surface_pbuffer.c. */
#ifndef CONCLUSIONS_SURFACE_H
#define CONCLUSIONS_SURFACE_H

#include "program.h"

struct context surface_open(int side);

/* For the main window, which is current. */
void surface_swap(const struct context *surface);

#endif
