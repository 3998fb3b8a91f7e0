#pragma once

#include <stdbool.h>

#include "context.h"
#include "gl.h"

/* options.c: the command line is a list of words, some of them "name=number". */
void options_init(char **given);
bool option(const char *word);
int option_number(const char *name, int otherwise);

/* surface.c: makes a context current on a GLX window, an EGL window or an EGL pbuffer. */
void surface_open(int width, int height);
void surface_resize(int width, int height);
void surface_swap(void);
void surface_bind(bool bound);
void surface_destroy_window(void);
void surface_destroy_context(void);

/* state.c: state that would spoil a careless readback. */
void state_init(void);
void state_disturb(void);
void state_print(void);
void state_calm(void);
