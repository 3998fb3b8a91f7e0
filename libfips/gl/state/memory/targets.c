#include "gl/state/memory/targets.h"

#include "base/util.h"

static const struct known_target {
    GLenum target, binding;
    bool is_texture;
} known[] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING, false},
    {GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING, false},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING, false},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, false},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, false},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING, false},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING, false},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER_BINDING, false},
    {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, false},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING, false},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING, false},
    {GL_PARAMETER_BUFFER, GL_PARAMETER_BUFFER_BINDING, false},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING, false},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING, false},
    {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING, false},
    {GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING, false},
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, true},
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, true},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, true},
    {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY, true},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, true},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, true},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, true},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, true},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, true},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, true},
};

static const struct known_target *find(GLenum target)
{
    for (size_t i = 0; i < FIPS_COUNT(known); i++)
        if (known[i].target == target)
            return &known[i];
    return NULL;
}

void fips_targets_forget(struct fips_targets *targets)
{
    for (size_t i = 0; i < FIPS_TARGET_SLOTS; i++)
        targets->slots[i].stale = true;
}

/* These can hold an object without a bind that names them: by a vertex array, or by unit. */
static bool surely_exists(const struct fips_driver *driver, const struct known_target *kind)
{
    return kind->target == GL_TEXTURE_2D || kind->target == GL_ELEMENT_ARRAY_BUFFER ||
           (kind->is_texture && !driver->is_es && driver->version >= 44);
}

bool fips_target_is_stale(const struct fips_targets *targets, GLenum target)
{
    const struct fips_target *slot = &targets->slots[target % FIPS_TARGET_SLOTS];
    const struct known_target *kind = find(target);
    return slot->stale || (kind && kind->is_texture && slot->unit_epoch != targets->unit_epoch);
}

GLuint fips_target_object(struct fips_targets *targets, const struct fips_driver *driver,
                          bool may_ask, GLenum target)
{
    struct fips_target *slot = &targets->slots[target % FIPS_TARGET_SLOTS];
    const struct known_target *kind = find(target);
    /* A target that was never bound may not exist here, and asking would raise an error. */
    if (!kind || (slot->target != target && !surely_exists(driver, kind)))
        return 0;
    if (may_ask && fips_target_is_stale(targets, target))
        fips_target_bind(targets, target, (GLuint)fips_driver_integer(driver, kind->binding));
    return slot->name;
}

GLenum fips_target_of_texture(const struct fips_targets *targets, GLuint name)
{
    for (size_t i = 0; i < FIPS_COUNT(known); i++) {
        const struct fips_target *slot = &targets->slots[known[i].target % FIPS_TARGET_SLOTS];
        if (known[i].is_texture && slot->target == known[i].target && slot->name == name)
            return slot->target;
    }
    return 0;
}
