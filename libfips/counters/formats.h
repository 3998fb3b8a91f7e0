/* Sizes of GL's pixel formats. */
#pragma once

#include <stdbool.h>

#include "gl_api.h"

/* Tightly packed. 0 for an unknown format or type, or a negative size. */
uint64_t fips_pixels_bytes(GLsizei width, GLsizei height, GLsizei depth, GLenum format,
                           GLenum type);

/* Such a target only asks whether an image would fit. */
bool fips_target_is_proxy(GLenum target);
