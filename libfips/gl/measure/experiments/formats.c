#include "gl/measure/experiments/formats.h"

#include <stdbool.h>

#include "base/util.h"

/* clang-format off */
#define FAMILY(bits, suffix, type, read_type) \
    {GL_R##bits##suffix, type, {bits}, read_type}, \
    {GL_RG##bits##suffix, type, {bits, bits}, read_type}, \
    {GL_RGBA##bits##suffix, type, {bits, bits, bits, bits}, read_type}
/* clang-format on */

/* The last of each type is its widest. */
static const struct fips_colour_format formats[] = {
    {GL_RGBA4, GL_UNSIGNED_NORMALIZED, {4, 4, 4, 4}, GL_UNSIGNED_BYTE},
    {GL_RGB5_A1, GL_UNSIGNED_NORMALIZED, {5, 5, 5, 1}, GL_UNSIGNED_BYTE},
    {GL_RGB565, GL_UNSIGNED_NORMALIZED, {5, 6, 5}, GL_UNSIGNED_BYTE},
    FAMILY(8, , GL_UNSIGNED_NORMALIZED, GL_UNSIGNED_BYTE),
    {GL_SRGB8_ALPHA8, GL_UNSIGNED_NORMALIZED, {8, 8, 8, 8}, GL_UNSIGNED_BYTE},
    {GL_RGB10_A2, GL_UNSIGNED_NORMALIZED, {10, 10, 10, 2}, GL_UNSIGNED_INT_2_10_10_10_REV},
    FAMILY(16, , GL_UNSIGNED_NORMALIZED, GL_UNSIGNED_SHORT),
    FAMILY(8, _SNORM, GL_SIGNED_NORMALIZED, GL_BYTE),
    FAMILY(16, _SNORM, GL_SIGNED_NORMALIZED, GL_SHORT),
    FAMILY(8, I, GL_INT, GL_INT),
    FAMILY(16, I, GL_INT, GL_INT),
    FAMILY(32, I, GL_INT, GL_INT),
    FAMILY(8, UI, GL_UNSIGNED_INT, GL_UNSIGNED_INT),
    {GL_RGB10_A2UI, GL_UNSIGNED_INT, {10, 10, 10, 2}, GL_UNSIGNED_INT},
    FAMILY(16, UI, GL_UNSIGNED_INT, GL_UNSIGNED_INT),
    FAMILY(32, UI, GL_UNSIGNED_INT, GL_UNSIGNED_INT),
    {GL_R11F_G11F_B10F, GL_FLOAT, {11, 11, 10}, GL_FLOAT},
    FAMILY(16, F, GL_FLOAT, GL_FLOAT),
    FAMILY(32, F, GL_FLOAT, GL_FLOAT),
};

GLenum fips_colour_format_choose(GLint component_type, const GLint bits[4])
{
    GLenum widest = GL_RGBA32F;
    for (size_t i = 0; i < FIPS_COUNT(formats); i++) {
        if (formats[i].component_type != component_type)
            continue;
        bool fits = true;
        for (size_t channel = 0; channel < 4; channel++)
            fits &= !bits[channel] || bits[channel] == formats[i].bits[channel];
        if (fits)
            return formats[i].format;
        widest = formats[i].format;
    }
    return widest;
}

const struct fips_colour_format *fips_colour_format(GLenum format)
{
    size_t i = 0;
    while (i + 1 < FIPS_COUNT(formats) && formats[i].format != format)
        i++;
    return &formats[i];
}
