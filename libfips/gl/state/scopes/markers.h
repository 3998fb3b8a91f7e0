/* Turns the program's string markers into marks. */
#pragma once

#include "gl/state/state.h"

/* A negative length means that the text ends at a zero. */
void fips_marker_inserted(struct fips_gl_state *state, const char *text, GLsizei length);
