#include "gl/driver/formats.h"

#include "base/util.h"

/* Bytes per square block of that side. */
static const struct {
    uint16_t format;
    uint8_t bytes, side;
} sized_formats[] = {
    {GL_ALPHA8, 1, 1},
    {GL_LUMINANCE8, 1, 1},
    {GL_INTENSITY8, 1, 1},
    {GL_LUMINANCE4_ALPHA4, 1, 1},
    {GL_SR8_EXT, 1, 1},
    {GL_R8, 1, 1},
    {GL_R8I, 1, 1},
    {GL_R8UI, 1, 1},
    {GL_R8_SNORM, 1, 1},
    {GL_R3_G3_B2, 1, 1},
    {GL_RGBA2, 1, 1},
    {GL_STENCIL_INDEX8, 1, 1},
    {GL_SLUMINANCE8, 1, 1},
    {GL_INTENSITY, 1, 1},
    {GL_ALPHA16, 2, 1},
    {GL_LUMINANCE16, 2, 1},
    {GL_INTENSITY16, 2, 1},
    {GL_ALPHA16F_ARB, 2, 1},
    {GL_LUMINANCE16F_ARB, 2, 1},
    {GL_INTENSITY16F_ARB, 2, 1},
    {GL_R16, 2, 1},
    {GL_RG8, 2, 1},
    {GL_R16F, 2, 1},
    {GL_R16I, 2, 1},
    {GL_R16UI, 2, 1},
    {GL_RG8I, 2, 1},
    {GL_RG8UI, 2, 1},
    {GL_RG8_SNORM, 2, 1},
    {GL_R16_SNORM, 2, 1},
    {GL_RGB4, 2, 1},
    {GL_RGB5, 2, 1},
    {GL_RGB565, 2, 1},
    {GL_RGBA4, 2, 1},
    {GL_RGB5_A1, 2, 1},
    {GL_LUMINANCE8_ALPHA8, 2, 1},
    {GL_DEPTH_COMPONENT16, 2, 1},
    {GL_RGB8, 3, 1},
    {GL_RGB8UI, 3, 1},
    {GL_RGB8I, 3, 1},
    {GL_RGB8_SNORM, 3, 1},
    {GL_SRGB8, 3, 1},
    {GL_DEPTH_COMPONENT24, 3, 1},
    {GL_RGBA8, 4, 1},
    {GL_RG16, 4, 1},
    {GL_R32F, 4, 1},
    {GL_RG16F, 4, 1},
    {GL_R32I, 4, 1},
    {GL_R32UI, 4, 1},
    {GL_RG16I, 4, 1},
    {GL_RG16UI, 4, 1},
    {GL_RGBA8UI, 4, 1},
    {GL_RGBA8I, 4, 1},
    {GL_RGBA8_SNORM, 4, 1},
    {GL_RG16_SNORM, 4, 1},
    {GL_SRGB8_ALPHA8, 4, 1},
    {GL_BGRA8_EXT, 4, 1},
    {GL_RGB10, 4, 1},
    {GL_RGB10_A2, 4, 1},
    {GL_RGB10_A2UI, 4, 1},
    {GL_R11F_G11F_B10F, 4, 1},
    {GL_RGB9_E5, 4, 1},
    {GL_LUMINANCE16_ALPHA16, 4, 1},
    {GL_DEPTH_COMPONENT, 4, 1},
    {GL_DEPTH_COMPONENT32, 4, 1},
    {GL_DEPTH_COMPONENT32F, 4, 1},
    {GL_DEPTH_STENCIL, 4, 1},
    {GL_DEPTH24_STENCIL8, 4, 1},
    {GL_RGB16, 6, 1},
    {GL_RGB16F, 6, 1},
    {GL_RGB16UI, 6, 1},
    {GL_RGB16I, 6, 1},
    {GL_RGB16_SNORM, 6, 1},
    {GL_RGB12, 6, 1},
    {GL_RGBA12, 6, 1},
    {GL_LUMINANCE_ALPHA32F_ARB, 8, 1},
    {GL_RGBA16, 8, 1},
    {GL_RG32F, 8, 1},
    {GL_RG32I, 8, 1},
    {GL_RG32UI, 8, 1},
    {GL_RGBA16F, 8, 1},
    {GL_RGBA16UI, 8, 1},
    {GL_RGBA16I, 8, 1},
    {GL_RGBA16_SNORM, 8, 1},
    {GL_DEPTH32F_STENCIL8, 8, 1},
    {GL_RGB32F, 12, 1},
    {GL_RGB32UI, 12, 1},
    {GL_RGB32I, 12, 1},
    {GL_RGBA32F, 16, 1},
    {GL_RGBA32UI, 16, 1},
    {GL_RGBA32I, 16, 1},
    {GL_ETC1_RGB8_OES, 8, 4},
    {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 8, 4},
    {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 8, 4},
    {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, 8, 4},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, 8, 4},
    {GL_COMPRESSED_RED_RGTC1, 8, 4},
    {GL_COMPRESSED_SIGNED_RED_RGTC1, 8, 4},
    {GL_COMPRESSED_R11_EAC, 8, 4},
    {GL_COMPRESSED_SIGNED_R11_EAC, 8, 4},
    {GL_COMPRESSED_RGB8_ETC2, 8, 4},
    {GL_COMPRESSED_SRGB8_ETC2, 8, 4},
    {GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, 8, 4},
    {GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, 8, 4},
    {GL_COMPRESSED_RED, 8, 4},
    {GL_COMPRESSED_RGB, 8, 4},
    {GL_COMPRESSED_SRGB, 8, 4},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, 16, 4},
    {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 16, 4},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, 16, 4},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, 16, 4},
    {GL_COMPRESSED_RG_RGTC2, 16, 4},
    {GL_COMPRESSED_SIGNED_RG_RGTC2, 16, 4},
    {GL_COMPRESSED_RGBA_BPTC_UNORM, 16, 4},
    {GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM, 16, 4},
    {GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT, 16, 4},
    {GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, 16, 4},
    {GL_COMPRESSED_RG11_EAC, 16, 4},
    {GL_COMPRESSED_SIGNED_RG11_EAC, 16, 4},
    {GL_COMPRESSED_RGBA8_ETC2_EAC, 16, 4},
    {GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, 16, 4},
    {GL_COMPRESSED_RG, 16, 4},
    {GL_COMPRESSED_RGBA, 16, 4},
    {GL_COMPRESSED_SRGB_ALPHA, 16, 4},
};

static const uint8_t astc_blocks[][2] = {{4, 4},  {5, 4},   {5, 5},   {6, 5},  {6, 6},
                                         {8, 5},  {8, 6},   {8, 8},   {10, 5}, {10, 6},
                                         {10, 8}, {10, 10}, {12, 10}, {12, 12}};

static unsigned components(GLenum format)
{
    switch (format) {
    case GL_RED:
    case GL_GREEN:
    case GL_BLUE:
    case GL_ALPHA:
    case GL_LUMINANCE:
    case GL_RED_INTEGER:
    case GL_GREEN_INTEGER:
    case GL_BLUE_INTEGER:
    case GL_ALPHA_INTEGER:
    case GL_COLOR_INDEX:
    case GL_STENCIL_INDEX:
    case GL_DEPTH_COMPONENT:
        return 1;
    case GL_RG:
    case GL_RG_INTEGER:
    case GL_LUMINANCE_ALPHA:
        return 2;
    case GL_RGB:
    case GL_BGR:
    case GL_SRGB:
    case GL_RGB_INTEGER:
    case GL_BGR_INTEGER:
        return 3;
    case GL_RGBA:
    case GL_BGRA:
    case GL_ABGR_EXT:
    case GL_SRGB_ALPHA:
    case GL_RGBA_INTEGER:
    case GL_BGRA_INTEGER:
        return 4;
    default:
        return 0;
    }
}

static unsigned pixel_bytes(GLenum format, GLenum type)
{
    switch (type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE:
        return components(format);
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
        return 2 * components(format);
    case GL_INT:
    case GL_UNSIGNED_INT:
    case GL_FLOAT:
        return 4 * components(format);
    case GL_UNSIGNED_BYTE_3_3_2:
    case GL_UNSIGNED_BYTE_2_3_3_REV:
        return 1;
    case GL_UNSIGNED_SHORT_5_6_5:
    case GL_UNSIGNED_SHORT_5_6_5_REV:
    case GL_UNSIGNED_SHORT_4_4_4_4:
    case GL_UNSIGNED_SHORT_4_4_4_4_REV:
    case GL_UNSIGNED_SHORT_5_5_5_1:
    case GL_UNSIGNED_SHORT_1_5_5_5_REV:
    case GL_UNSIGNED_SHORT_8_8_APPLE:
    case GL_UNSIGNED_SHORT_8_8_REV_APPLE:
        return 2;
    case GL_UNSIGNED_INT_8_8_8_8:
    case GL_UNSIGNED_INT_8_8_8_8_REV:
    case GL_UNSIGNED_INT_10_10_10_2:
    case GL_UNSIGNED_INT_2_10_10_10_REV:
    case GL_UNSIGNED_INT_24_8:
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
    case GL_UNSIGNED_INT_5_9_9_9_REV:
        return 4;
    case GL_FLOAT_32_UNSIGNED_INT_24_8_REV:
        return 8;
    default:
        return 0;
    }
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

uint64_t fips_image_bytes(GLenum internal_format, GLenum type, uint64_t width, uint64_t height,
                          uint64_t depth)
{
    for (size_t i = 0; i < FIPS_COUNT(sized_formats); i++) {
        unsigned side = sized_formats[i].side;
        if (sized_formats[i].format == internal_format)
            return blocks(width, side) * blocks(height, side) * depth * sized_formats[i].bytes;
    }
    bool is_srgb = internal_format >= GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4;
    GLenum astc = internal_format -
                  (is_srgb ? GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4 : GL_COMPRESSED_RGBA_ASTC_4x4);
    if (astc < FIPS_COUNT(astc_blocks))
        return blocks(width, astc_blocks[astc][0]) * blocks(height, astc_blocks[astc][1]) * depth *
               16;

    /* GL 1.0 gave a count of components. A format that we do not know is taken for RGBA8. */
    unsigned bytes = internal_format <= 4
                         ? internal_format
                         : pixel_bytes(internal_format, type ? type : GL_UNSIGNED_BYTE);
    return width * height * depth * (bytes ? bytes : 4);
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
