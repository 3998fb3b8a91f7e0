/* Sizes of GL's pixel formats. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "gl_api.h"

/* Tightly packed. 0 for an unknown format or type, or a negative size. */
uint64_t fips_pixels_bytes(GLsizei width, GLsizei height, GLsizei depth, GLenum format,
                           GLenum type);

/* One stored image, compressed or not. `type` sizes an unsized format, or is 0 for bytes. */
uint64_t fips_image_bytes(GLenum internal_format, GLenum type, uint64_t width, uint64_t height,
                          uint64_t depth);

/* "RGBA8": an internal format's name, without its "GL_". */
void fips_format_name(GLenum format, char *text, size_t size);

/* Such a target only asks whether an image would fit. */
bool fips_target_is_proxy(GLenum target);
