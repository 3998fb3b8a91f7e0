/* The texture target that each type of sampler or image uniform reads. */
#pragma once

#include <stdbool.h>

#include "gl_api.h"

enum {
    FIPS_TEXTURE_KINDS = 12,
    FIPS_FIXED_FUNCTION_KINDS = 5 /* the first, in the order in which they take precedence */
};

extern const struct fips_texture_kind {
    GLenum target, binding;
    bool has_levels;
    GLenum sampler_types[4];
} fips_texture_kinds[FIPS_TEXTURE_KINDS];

/* NULL for a type that is no sampler, or a target that is no texture's. */
const struct fips_texture_kind *fips_kind_of_sampler(GLenum type);
const struct fips_texture_kind *fips_kind_of_target(GLenum target);

static inline bool fips_is_image_type(GLenum type)
{
    return type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
}
