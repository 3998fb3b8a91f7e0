#pragma once

#include "gl/state/state.h"

/* From KHR_debug or EXT_debug_label. A negative length means that the label is terminated. */
void fips_object_labelled(struct fips_gl_state *state, GLenum type, GLuint name, const char *label,
                          GLsizei length);
