/* Debug groups, markers and the regions of fips.h, which share one stack per context. */
#pragma once

#include "gl/state/state.h"

/* A negative length means that the text is terminated. Only a region has a `file`. */
void fips_group_pushed(struct fips_gl_state *state, const char *text, GLsizei length,
                       const char *file, int line);
void fips_group_popped(struct fips_gl_state *state);
