#include "gl/measure/experiments/outputs.h"

#include "gl/measure/experiments/formats.h"
#include "gl/measure/filmstrip/direct.h"

struct fips_pixel_layout fips_output_layout(const struct fips_draw_target *target,
                                            enum fips_output output)
{
    if (output == FIPS_OUTPUT_STENCIL)
        return (struct fips_pixel_layout){GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, 1, 1, true};
    if (output == FIPS_OUTPUT_DEPTH) {
        bool is_float = target->depth_stencil == GL_DEPTH_COMPONENT32F ||
                        target->depth_stencil == GL_DEPTH32F_STENCIL8;
        return (struct fips_pixel_layout){GL_DEPTH_COMPONENT, is_float ? GL_FLOAT : GL_UNSIGNED_INT,
                                          4, 1};
    }
    GLenum type = fips_colour_format(target->colours[output])->read_type;
    bool is_integer = type == GL_INT || type == GL_UNSIGNED_INT;
    size_t bytes = is_integer || type == GL_FLOAT                  ? 16
                   : type == GL_SHORT || type == GL_UNSIGNED_SHORT ? 8
                                                                   : 4;
    return (struct fips_pixel_layout){is_integer ? GL_RGBA_INTEGER : GL_RGBA, type, bytes,
                                      target->channels[output], is_integer};
}

double fips_pixel_value(const struct fips_pixel_layout *layout, const void *pixel, size_t channel)
{
    switch (layout->type) {
    case GL_UNSIGNED_BYTE:
        return ((const uint8_t *)pixel)[channel];
    case GL_BYTE:
        return ((const int8_t *)pixel)[channel] * 255.0 / INT8_MAX;
    case GL_UNSIGNED_SHORT:
        return ((const uint16_t *)pixel)[channel] * 255.0 / UINT16_MAX;
    case GL_SHORT:
        return ((const int16_t *)pixel)[channel] * 255.0 / INT16_MAX;
    case GL_UNSIGNED_INT_2_10_10_10_REV:
        return (*(const uint32_t *)pixel >> 10 * channel & 1023) * 255.0 / (channel < 3 ? 1023 : 3);
    case GL_INT:
        return ((const int32_t *)pixel)[channel];
    case GL_UNSIGNED_INT:
        return ((const uint32_t *)pixel)[channel] * (layout->is_integer ? 1 : 255.0 / UINT32_MAX);
    default:
        return (double)((const float *)pixel)[channel] * 255;
    }
}

bool fips_output_read(struct fips_kit *kit, GLuint framebuffer,
                      const struct fips_draw_target *target, enum fips_output output, void *pixels)
{
    if ((output == FIPS_OUTPUT_DEPTH && !kit->reads_depth) ||
        (output == FIPS_OUTPUT_STENCIL && !kit->reads_stencil))
        return false;
    GLuint resolved = 0;
    kit->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    if (output < FIPS_OUTPUT_DEPTH)
        kit->ReadBuffer(GL_COLOR_ATTACHMENT0 + output);
    if (target->samples && !(resolved = fips_target_resolve(kit, framebuffer, target, output)))
        return false;
    struct fips_pixel_layout layout = fips_output_layout(target, output);
    size_t changes = kit->change_count;
    /* GL clamps what it reads from signed normalized buffers to 0 and 1, unless told otherwise. */
    if (kit->ClampColor)
        fips_kit_set(kit, FIPS_SET_CLAMP, GL_CLAMP_READ_COLOR, GL_FALSE);
    bool is_read = fips_direct_read_buffer(kit, target->region, layout.format, layout.type, pixels);
    fips_kit_undo(kit, changes);
    kit->DeleteFramebuffers(1, &resolved);
    return !fips_kit_failed(kit) && is_read;
}
