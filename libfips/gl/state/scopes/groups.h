/* Debug groups, markers and the regions of fips.h, which share one stack per context. */
#pragma once

#include "gl/state/state.h"

/* A negative length means that the text is terminated. */
void fips_group_pushed(struct fips_gl_state *state, const char *text, GLsizei length);
void fips_region_begun(struct fips_gl_state *state, const char *name, const char *file, int line);
void fips_group_popped(struct fips_gl_state *state);
