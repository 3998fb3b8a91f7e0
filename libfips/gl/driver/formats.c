#include "gl/driver/formats.h"

#include <stdio.h>
#include <string.h>

#include "base/util.h"

/* Formats or types that have one size. Both a table of these and `members` end with a zero. */
struct size_class {
    unsigned size;
    const uint16_t *members;
    const char *names; /* of the members, with commas between */
};
#define ENUMS(...) ((const uint16_t[]){__VA_ARGS__, 0}), #__VA_ARGS__

/* Of uncompressed internal formats. */
static const struct size_class texel_bytes[] = {
    {1, ENUMS(GL_ALPHA8, GL_LUMINANCE8, GL_INTENSITY8, GL_LUMINANCE4_ALPHA4, GL_SR8_EXT, GL_R8,
              GL_R8I, GL_R8UI, GL_R8_SNORM, GL_R3_G3_B2, GL_RGBA2, GL_STENCIL_INDEX8,
              GL_SLUMINANCE8, GL_INTENSITY)},
    {2, ENUMS(GL_ALPHA16, GL_LUMINANCE16, GL_INTENSITY16, GL_ALPHA16F_ARB, GL_LUMINANCE16F_ARB,
              GL_INTENSITY16F_ARB, GL_R16, GL_RG8, GL_R16F, GL_R16I, GL_R16UI, GL_RG8I, GL_RG8UI,
              GL_RG8_SNORM, GL_R16_SNORM, GL_RGB4, GL_RGB5, GL_RGB565, GL_RGBA4, GL_RGB5_A1,
              GL_LUMINANCE8_ALPHA8, GL_DEPTH_COMPONENT16)},
    {3, ENUMS(GL_RGB8, GL_RGB8UI, GL_RGB8I, GL_RGB8_SNORM, GL_SRGB8, GL_DEPTH_COMPONENT24)},
    {4, ENUMS(GL_RGBA8, GL_RG16, GL_R32F, GL_RG16F, GL_R32I, GL_R32UI, GL_RG16I, GL_RG16UI,
              GL_RGBA8UI, GL_RGBA8I, GL_RGBA8_SNORM, GL_RG16_SNORM, GL_SRGB8_ALPHA8, GL_BGRA8_EXT,
              GL_RGB10, GL_RGB10_A2, GL_RGB10_A2UI, GL_R11F_G11F_B10F, GL_RGB9_E5,
              GL_LUMINANCE16_ALPHA16, GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT32,
              GL_DEPTH_COMPONENT32F, GL_DEPTH_STENCIL, GL_DEPTH24_STENCIL8)},
    {6, ENUMS(GL_RGB16, GL_RGB16F, GL_RGB16UI, GL_RGB16I, GL_RGB16_SNORM, GL_RGB12, GL_RGBA12)},
    {8, ENUMS(GL_LUMINANCE_ALPHA32F_ARB, GL_RGBA16, GL_RG32F, GL_RG32I, GL_RG32UI, GL_RGBA16F,
              GL_RGBA16UI, GL_RGBA16I, GL_RGBA16_SNORM, GL_DEPTH32F_STENCIL8)},
    {12, ENUMS(GL_RGB32F, GL_RGB32UI, GL_RGB32I)},
    {16, ENUMS(GL_RGBA32F, GL_RGBA32UI, GL_RGBA32I)},
    {0},
};

/* Of internal formats that are compressed in blocks of 4 by 4 texels. */
static const struct size_class block_bytes[] = {
    {8, ENUMS(GL_ETC1_RGB8_OES, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT,
              GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT,
              GL_COMPRESSED_RED_RGTC1, GL_COMPRESSED_SIGNED_RED_RGTC1, GL_COMPRESSED_R11_EAC,
              GL_COMPRESSED_SIGNED_R11_EAC, GL_COMPRESSED_RGB8_ETC2, GL_COMPRESSED_SRGB8_ETC2,
              GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2,
              GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, GL_COMPRESSED_RED, GL_COMPRESSED_RGB,
              GL_COMPRESSED_SRGB)},
    {16, ENUMS(GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT,
               GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT,
               GL_COMPRESSED_RG_RGTC2, GL_COMPRESSED_SIGNED_RG_RGTC2, GL_COMPRESSED_RGBA_BPTC_UNORM,
               GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM, GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT,
               GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, GL_COMPRESSED_RG11_EAC,
               GL_COMPRESSED_SIGNED_RG11_EAC, GL_COMPRESSED_RGBA8_ETC2_EAC,
               GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, GL_COMPRESSED_RG, GL_COMPRESSED_RGBA,
               GL_COMPRESSED_SRGB_ALPHA)},
    {0},
};

/* Of the formats of a program's pixel data. */
static const struct size_class components[] = {
    {1, ENUMS(GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_LUMINANCE, GL_RED_INTEGER, GL_GREEN_INTEGER,
              GL_BLUE_INTEGER, GL_ALPHA_INTEGER, GL_COLOR_INDEX, GL_STENCIL_INDEX,
              GL_DEPTH_COMPONENT)},
    {2, ENUMS(GL_RG, GL_RG_INTEGER, GL_LUMINANCE_ALPHA)},
    {3, ENUMS(GL_RGB, GL_BGR, GL_SRGB, GL_RGB_INTEGER, GL_BGR_INTEGER)},
    {4, ENUMS(GL_RGBA, GL_BGRA, GL_ABGR_EXT, GL_SRGB_ALPHA, GL_RGBA_INTEGER, GL_BGRA_INTEGER)},
    {0},
};

/* Of types that hold one component. */
static const struct size_class component_bytes[] = {
    {1, ENUMS(GL_BYTE, GL_UNSIGNED_BYTE)},
    {2, ENUMS(GL_SHORT, GL_UNSIGNED_SHORT, GL_HALF_FLOAT, GL_HALF_FLOAT_OES)},
    {4, ENUMS(GL_INT, GL_UNSIGNED_INT, GL_FLOAT)},
    {0},
};

/* Of types that hold a whole pixel. */
static const struct size_class packed_bytes[] = {
    {1, ENUMS(GL_UNSIGNED_BYTE_3_3_2, GL_UNSIGNED_BYTE_2_3_3_REV)},
    {2,
     ENUMS(GL_UNSIGNED_SHORT_5_6_5, GL_UNSIGNED_SHORT_5_6_5_REV, GL_UNSIGNED_SHORT_4_4_4_4,
           GL_UNSIGNED_SHORT_4_4_4_4_REV, GL_UNSIGNED_SHORT_5_5_5_1, GL_UNSIGNED_SHORT_1_5_5_5_REV,
           GL_UNSIGNED_SHORT_8_8_APPLE, GL_UNSIGNED_SHORT_8_8_REV_APPLE)},
    {4, ENUMS(GL_UNSIGNED_INT_8_8_8_8, GL_UNSIGNED_INT_8_8_8_8_REV, GL_UNSIGNED_INT_10_10_10_2,
              GL_UNSIGNED_INT_2_10_10_10_REV, GL_UNSIGNED_INT_24_8, GL_UNSIGNED_INT_10F_11F_11F_REV,
              GL_UNSIGNED_INT_5_9_9_9_REV)},
    {8, ENUMS(GL_FLOAT_32_UNSIGNED_INT_24_8_REV)},
    {0},
};

static const uint8_t astc_blocks[][2] = {{4, 4},  {5, 4},   {5, 5},   {6, 5},  {6, 6},
                                         {8, 5},  {8, 6},   {8, 8},   {10, 5}, {10, 6},
                                         {10, 8}, {10, 10}, {12, 10}, {12, 12}};

/* 0 if the table does not have it. */
static unsigned size_of(const struct size_class *table, GLenum name)
{
    for (; table->size; table++)
        for (const uint16_t *member = table->members; *member; member++)
            if (*member == name)
                return table->size;
    return 0;
}

static unsigned pixel_bytes(GLenum format, GLenum type)
{
    unsigned bytes = size_of(component_bytes, type);
    return bytes ? bytes * size_of(components, format) : size_of(packed_bytes, type);
}

uint64_t fips_pixels_bytes(GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum type)
{
    if (width < 0 || height < 0 || depth < 0)
        return 0;
    return (uint64_t)width * (uint64_t)height * (uint64_t)depth * pixel_bytes(format, type);
}

static uint64_t blocks(uint64_t texels, unsigned side)
{
    return (texels + side - 1) / side;
}

/* The size of a block, or NULL for a format that is not ASTC. */
static const uint8_t *astc_block(GLenum format)
{
    bool is_srgb = format >= GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4;
    format -= is_srgb ? GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4 : GL_COMPRESSED_RGBA_ASTC_4x4;
    return format < FIPS_COUNT(astc_blocks) ? astc_blocks[format] : NULL;
}

uint64_t fips_image_bytes(GLenum internal_format, GLenum type, uint64_t width, uint64_t height,
                          uint64_t depth)
{
    unsigned bytes = size_of(texel_bytes, internal_format);
    if (bytes)
        return width * height * depth * bytes;
    if ((bytes = size_of(block_bytes, internal_format)))
        return blocks(width, 4) * blocks(height, 4) * depth * bytes;
    const uint8_t *astc = astc_block(internal_format);
    if (astc)
        return blocks(width, astc[0]) * blocks(height, astc[1]) * depth * 16;

    /* GL 1.0 gave a count of components. A format that we do not know is taken for RGBA8. */
    bytes = internal_format <= 4 ? internal_format
                                 : pixel_bytes(internal_format, type ? type : GL_UNSIGNED_BYTE);
    return width * height * depth * (bytes ? bytes : 4);
}

/* Where the format's name starts, after its "GL_"; NULL if the table does not have it. */
static const char *name_in(const struct size_class *table, GLenum format)
{
    for (; table->size; table++) {
        const char *name = table->names;
        for (const uint16_t *member = table->members; *member; member++) {
            name = strstr(name, "GL_") + strlen("GL_");
            if (*member == format)
                return name;
        }
    }
    return NULL;
}

void fips_format_name(GLenum format, char *text, size_t size)
{
    static const GLenum by_count[] = {0, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RGB, GL_RGBA};
    format = format < FIPS_COUNT(by_count) ? by_count[format] : format;
    const char *name = name_in(texel_bytes, format);
    name = name ? name : name_in(components, format);
    if (!name && (name = name_in(block_bytes, format)) && strncmp(name, "COMPRESSED_", 11) == 0) {
        /* A name with a scheme in it says "compressed" well enough. */
        const char *rest = name + strlen("COMPRESSED_");
        name = rest[strcspn(rest, "_,")] == '_' && format != GL_COMPRESSED_SRGB_ALPHA ? rest : name;
    }
    const uint8_t *astc = astc_block(format);
    if (name)
        snprintf(text, size, "%.*s", (int)strcspn(name, ","), name);
    else if (astc)
        snprintf(text, size, "ASTC_%ux%u", astc[0], astc[1]);
    else
        snprintf(text, size, "format 0x%04x", format);
}

bool fips_target_is_proxy(GLenum target)
{
    switch (target) {
    case GL_PROXY_TEXTURE_1D:
    case GL_PROXY_TEXTURE_2D:
    case GL_PROXY_TEXTURE_3D:
    case GL_PROXY_TEXTURE_1D_ARRAY:
    case GL_PROXY_TEXTURE_2D_ARRAY:
    case GL_PROXY_TEXTURE_RECTANGLE:
    case GL_PROXY_TEXTURE_CUBE_MAP:
    case GL_PROXY_TEXTURE_CUBE_MAP_ARRAY:
    case GL_PROXY_TEXTURE_2D_MULTISAMPLE:
    case GL_PROXY_TEXTURE_2D_MULTISAMPLE_ARRAY:
        return true;
    default:
        return false;
    }
}
