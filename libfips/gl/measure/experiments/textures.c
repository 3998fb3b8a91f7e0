#include "gl/measure/experiments/textures.h"

#include <string.h>

#include "gl/measure/experiments/uniforms.h"
#include "gl/state/shaders/default_block.h"

/* clang-format off */
#define KIND(name, shadow) \
    {GL_SAMPLER_##name, GL_INT_SAMPLER_##name, GL_UNSIGNED_INT_SAMPLER_##name, shadow}
/* clang-format on */

enum {
    FIXED_FUNCTION_KINDS = 5 /* the first, in the order in which they take precedence */
};

static const struct fips_sampler_kind {
    GLenum target, binding;
    bool has_levels;
    GLenum types[4];
} kinds[] = {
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

static const struct fips_sampler_kind *kind_of(GLenum type)
{
    for (const struct fips_sampler_kind *kind = kinds; kind < kinds + FIPS_COUNT(kinds); kind++)
        for (size_t i = 0; type && i < FIPS_COUNT(kind->types); i++)
            if (kind->types[i] == type)
                return kind;
    return NULL;
}

static void add(struct fips_textures *textures, struct fips_sampled sampled)
{
    struct fips_sampled *it = textures->all, *end = it + textures->count;
    while (it < end && it->unit != sampled.unit)
        it++;
    if (it < end)
        it->is_kept |= sampled.is_kept;
    else if (textures->count < FIPS_MAX_SAMPLED)
        textures->all[textures->count++] = sampled;
}

/* Where GL does not say, a stage whose source names it is taken to read it. */
static bool is_read_early(const struct fips_kit *kit, const struct fips_schedule *schedule,
                          GLuint program, GLint index, char *name)
{
    for (size_t stage = 0; stage < FIPS_LAST_GRAPHICS_STAGE; stage++) {
        const struct fips_graphics_stage *it = &fips_graphics_stages[stage];
        const char *list = kit->GetProgramResourceiv ? "" : fips_origin_sources(kit, program),
                   *text;
        GLint is_read = 0;
        if (kit->GetProgramResourceiv && fips_kit_has_stage(kit, it->type))
            kit->GetProgramResourceiv(program, GL_UNIFORM, (GLuint)index, 1, &it->referenced_name,
                                      1, NULL, &is_read);
        while (*list && fips_schedule_next_source(schedule, &list, it->word, &text))
            is_read |= !text || strpbrk(name, ".[") || fips_source_has_word(text, name);
        if (is_read)
            return true;
    }
    return false;
}

static void add_samplers(struct fips_textures *textures, const struct fips_kit *kit,
                         const struct fips_schedule *schedule, GLuint program)
{
    char name[FIPS_MAX_GLSL_NAME_BYTES];
    const struct fips_default_block *list = fips_default_block_of(kit->state, program);
    GLint units = fips_kit_integer(kit, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
    for (GLint at = 0, size; list && at < list->count; at++) {
        GLint index = (GLint)list->indices[at];
        const struct fips_sampler_kind *kind =
            kind_of(fips_uniform_describe(kit, program, index, name, &size));
        bool is_kept = kind && is_read_early(kit, schedule, program, index, name);
        for (GLint i = 0; kind && i < size; i++) {
            GLint location = fips_uniform_location(kit, program, name, i), unit = -1;
            if (location >= 0)
                kit->GetUniformiv(program, location, &unit);
            if (unit >= 0 && unit < units)
                add(textures, (struct fips_sampled){(GLuint)unit, kind, is_kept});
        }
    }
}

/* An ARB fragment program does not say what it reads; 2D textures are taken for it. */
static void add_fixed_function(struct fips_textures *textures, const struct fips_kit *kit)
{
    const struct fips_driver *driver = &kit->state->driver;
    bool is_arb = driver->has_arb_programs && driver->IsEnabled(GL_FRAGMENT_PROGRAM_ARB);
    GLint units = fips_kit_integer(kit, GL_MAX_TEXTURE_UNITS);
    for (GLuint unit = 0; unit < (GLuint)units; unit++) {
        kit->ActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; i < FIXED_FUNCTION_KINDS; i++)
            if (is_arb ? kinds[i].target == GL_TEXTURE_2D : driver->IsEnabled(kinds[i].target))
                add(textures, (struct fips_sampled){unit, &kinds[i]});
    }
}

static GLint level_size(const struct fips_kit *kit, const struct fips_sampled *sampled, GLint level,
                        GLenum name)
{
    GLenum target = sampled->kind->target;
    GLint size = 0;
    if (kit->GetTexLevelParameteriv && target != GL_TEXTURE_BUFFER &&
        target != GL_TEXTURE_EXTERNAL_OES)
        kit->GetTexLevelParameteriv(target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X
                                                                  : target,
                                    level, name, &size);
    return size;
}

/* One of the target's own size is read texel by texel, and has no use for mipmaps. */
static struct fips_facts describe(const struct fips_kit *kit, const struct fips_sampled *sampled,
                                  struct fips_size target)
{
    GLint base = 0, last = 0, filter = GL_NEAREST;
    if (sampled->kind->has_levels) {
        kit->GetTexParameteriv(sampled->kind->target, GL_TEXTURE_BASE_LEVEL, &base);
        kit->GetTexParameteriv(sampled->kind->target, GL_TEXTURE_MAX_LEVEL, &last);
        kit->GetTexParameteriv(sampled->kind->target, GL_TEXTURE_MIN_FILTER, &filter);
    }
    if (sampled->sampler)
        kit->GetSamplerParameteriv(sampled->sampler, GL_TEXTURE_MIN_FILTER, &filter);
    struct fips_size size = {(uint32_t)level_size(kit, sampled, base, GL_TEXTURE_WIDTH),
                             (uint32_t)level_size(kit, sampled, base, GL_TEXTURE_HEIGHT)};
    return (struct fips_facts){.texture_width = size.width,
                               .texture_height = size.height,
                               .lacks_mipmaps =
                                   sampled->kind->has_levels && size.width > 1 &&
                                   !fips_size_equal(size, target) &&
                                   (filter == GL_NEAREST || filter == GL_LINEAR || last <= base ||
                                    !level_size(kit, sampled, base + 1, GL_TEXTURE_WIDTH))};
}

bool fips_textures_find(struct fips_textures *textures, const struct fips_kit *kit,
                        const struct fips_schedule *schedule, const struct fips_origins *origins,
                        struct fips_size target, struct fips_facts *facts)
{
    GLenum active = (GLenum)fips_kit_integer(kit, GL_ACTIVE_TEXTURE);
    textures->count = 0;
    for (size_t i = 0; i < origins->count; i++)
        add_samplers(textures, kit, schedule, origins->programs[i]);
    if (!origins->by_stage[FIPS_LAST_GRAPHICS_STAGE] && kit->state->driver.is_compatibility)
        add_fixed_function(textures, kit);
    bool are_whole = true;
    size_t found = textures->count;
    textures->count = 0;
    for (size_t i = 0; i < found; i++) {
        struct fips_sampled sampled = textures->all[i];
        kit->ActiveTexture(GL_TEXTURE0 + sampled.unit);
        sampled.texture = (GLuint)fips_kit_integer(kit, sampled.kind->binding);
        sampled.sampler = kit->BindSampler ? (GLuint)fips_kit_integer(kit, GL_SAMPLER_BINDING) : 0;
        if (sampled.is_kept || !sampled.texture)
            continue;
        /* Another context may have deleted them. */
        are_whole &= kit->IsTexture(sampled.texture) &&
                     (!sampled.sampler || kit->IsSampler(sampled.sampler));
        struct fips_facts own = describe(kit, &sampled, target);
        textures->all[textures->count++] = sampled;
        own.textures = textures->count;
        fips_facts_add(facts, &own);
    }
    kit->ActiveTexture(active);
    return are_whole;
}

void fips_textures_bind(const struct fips_textures *textures, const struct fips_kit *kit,
                        bool are_bound)
{
    GLenum active = (GLenum)fips_kit_integer(kit, GL_ACTIVE_TEXTURE);
    for (size_t i = 0; i < textures->count; i++) {
        const struct fips_sampled *sampled = &textures->all[i];
        kit->ActiveTexture(GL_TEXTURE0 + sampled->unit);
        kit->BindTexture(sampled->kind->target, are_bound ? sampled->texture : 0);
        if (sampled->sampler)
            kit->BindSampler(sampled->unit, are_bound ? sampled->sampler : 0);
    }
    kit->ActiveTexture(active);
}
