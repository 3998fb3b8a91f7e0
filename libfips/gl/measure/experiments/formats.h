/* The formats of private colour buffers. */
#pragma once

#include "gl_api.h"

struct fips_colour_format {
    GLenum format;
    GLint component_type;
    GLint bits[4];
    GLenum read_type; /* that loses nothing, and that GLES allows too */
};

/* GL tells an attachment's sizes and type, but not its format. This is the format with those, or
 * else one that can hold all their values. Three channels mostly become four, as in most drivers.
 */
GLenum fips_colour_format_choose(GLint component_type, const GLint bits[4]);

/* Of a format that was chosen so, or GL_SRGB8_ALPHA8. */
const struct fips_colour_format *fips_colour_format(GLenum format);
