#pragma once

#include "gl/intercept/context.h"

/* From KHR_debug or EXT_debug_label. A negative length means that the label is terminated. */
void fips_object_labelled(struct fips_context *context, GLenum type, GLuint name, const char *label,
                          GLsizei length);
