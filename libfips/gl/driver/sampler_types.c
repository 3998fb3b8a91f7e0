#include "gl/driver/sampler_types.h"

#include "base/util.h"

/* clang-format off */
#define KIND(name, shadow) \
    {GL_SAMPLER_##name, GL_INT_SAMPLER_##name, GL_UNSIGNED_INT_SAMPLER_##name, shadow}
/* clang-format on */

const struct fips_texture_kind fips_texture_kinds[] = {
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, true, KIND(CUBE, GL_SAMPLER_CUBE_SHADOW)},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, true, KIND(3D, 0)},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, false,
     KIND(2D_RECT, GL_SAMPLER_2D_RECT_SHADOW)},
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, true, KIND(2D, GL_SAMPLER_2D_SHADOW)},
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, true, KIND(1D, GL_SAMPLER_1D_SHADOW)},
    {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY, true,
     KIND(1D_ARRAY, GL_SAMPLER_1D_ARRAY_SHADOW)},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, true,
     KIND(2D_ARRAY, GL_SAMPLER_2D_ARRAY_SHADOW)},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, true,
     KIND(CUBE_MAP_ARRAY, GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW)},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, false, KIND(2D_MULTISAMPLE, 0)},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, false,
     KIND(2D_MULTISAMPLE_ARRAY, 0)},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER, false, KIND(BUFFER, 0)},
    {GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BINDING_EXTERNAL_OES, false, {GL_SAMPLER_EXTERNAL_OES}},
};

const struct fips_texture_kind *fips_kind_of_sampler(GLenum type)
{
    for (size_t kind = 0; type && kind < FIPS_TEXTURE_KINDS; kind++)
        for (size_t i = 0; i < FIPS_COUNT(fips_texture_kinds->sampler_types); i++)
            if (fips_texture_kinds[kind].sampler_types[i] == type)
                return &fips_texture_kinds[kind];
    return NULL;
}

const struct fips_texture_kind *fips_kind_of_target(GLenum target)
{
    for (size_t kind = 0; kind < FIPS_TEXTURE_KINDS; kind++)
        if (fips_texture_kinds[kind].target == target)
            return &fips_texture_kinds[kind];
    return NULL;
}
