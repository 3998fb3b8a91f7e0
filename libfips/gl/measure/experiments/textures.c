#include "gl/measure/experiments/textures.h"

#include <stdio.h>
#include <string.h>

#include "gl/state/shaders/default_block.h"

static bool has_known_size(const struct fips_kit *kit, const struct fips_texture_kind *kind)
{
    return kit->GetTexLevelParameteriv && kind->target != GL_TEXTURE_BUFFER &&
           kind->target != GL_TEXTURE_EXTERNAL_OES;
}

/* Of the active unit's texture of that kind, whose size must be known. */
static GLint level_size(const struct fips_kit *kit, const struct fips_texture_kind *kind,
                        GLint level, GLenum name)
{
    GLint size = 0;
    kit->GetTexLevelParameteriv(kind->target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X
                                                                    : kind->target,
                                level, name, &size);
    return size;
}

static void add(struct fips_textures *textures, struct fips_sampled sampled)
{
    struct fips_sampled *it = textures->all, *end = it + textures->count;
    while (it < end && (it->unit != sampled.unit || it->kind != sampled.kind))
        it++;
    if (it < end) {
        it->is_read_late |= sampled.is_read_late;
        it->is_read_early |= sampled.is_read_early;
    } else if (textures->count < FIPS_MAX_SAMPLED) {
        textures->all[textures->count++] = sampled;
    } else {
        textures->has_unknown = true;
    }
}

/* Also true if a source is missing. */
static bool stage_has_word(const struct fips_kit *kit, const struct fips_schedule *schedule,
                           GLuint program, size_t stage, const char *word)
{
    const char *list = fips_origin_sources(kit, program), *text;
    while (fips_schedule_next_source(schedule, &list, fips_shader_stages[stage].word, &text))
        if (!text || fips_source_has_word(text, word))
            return true;
    return false;
}

/* Where GL does not say, a stage whose source names it is taken to read it. */
static bool is_read_by(const struct fips_kit *kit, const struct fips_schedule *schedule,
                       GLuint program, size_t stage, GLint index, const char *name)
{
    const struct fips_shader_stage *it = &fips_shader_stages[stage];
    if (!kit->GetProgramResourceiv) {
        char variable[FIPS_MAX_GLSL_NAME_BYTES];
        snprintf(variable, sizeof variable, "%.*s", (int)strcspn(name, ".["), name);
        return stage_has_word(kit, schedule, program, stage, variable);
    }
    GLint is_read = 0;
    if (fips_kit_has_stage(kit, it->type))
        kit->GetProgramResourceiv(program, GL_UNIFORM, (GLuint)index, 1, &it->referenced_name, 1,
                                  NULL, &is_read);
    return is_read;
}

static void add_sampler(struct fips_textures *textures, const struct fips_kit *kit,
                        const struct fips_schedule *schedule, GLuint program, GLint index)
{
    char name[FIPS_MAX_GLSL_NAME_BYTES];
    GLint size;
    GLenum type = fips_uniform_describe(kit, program, index, name, &size);
    struct fips_sampled sampled = {.kind = fips_kind_of_sampler(type)};
    if (!sampled.kind)
        return;
    for (size_t stage = 0; stage < FIPS_STAGE_FRAGMENT; stage++)
        sampled.is_read_early |= is_read_by(kit, schedule, program, stage, index, name);
    sampled.is_read_late = !sampled.is_read_early ||
                           is_read_by(kit, schedule, program, FIPS_STAGE_FRAGMENT, index, name);
    GLint units = fips_kit_integer(kit, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
    for (GLint i = 0; i < size; i++) {
        GLint location = fips_uniform_location(kit, program, name, i), unit = -1;
        if (location >= 0)
            kit->GetUniformiv(program, location, &unit);
        sampled.unit = (GLuint)unit;
        if (unit >= 0 && unit < units)
            add(textures, sampled);
        else
            textures->has_unknown |= sampled.is_read_late;
    }
}

/* A bindless texture is named by a handle, and bound to no unit. */
static bool may_be_bindless(const struct fips_kit *kit, const struct fips_schedule *schedule,
                            GLuint program)
{
    return stage_has_word(kit, schedule, program, FIPS_STAGE_FRAGMENT, "GL_ARB_bindless_texture") ||
           stage_has_word(kit, schedule, program, FIPS_STAGE_FRAGMENT, "GL_NV_bindless_texture");
}

/* An ARB fragment program does not say what it reads, so it is taken to read all that has an image.
 */
static void add_fixed_function(struct fips_textures *textures, const struct fips_kit *kit)
{
    const struct fips_driver *driver = kit->driver;
    bool is_arb = driver->has_arb_programs && driver->IsEnabled(GL_FRAGMENT_PROGRAM_ARB);
    GLint units = fips_kit_integer(kit, is_arb ? GL_MAX_TEXTURE_IMAGE_UNITS : GL_MAX_TEXTURE_UNITS);
    for (GLuint unit = 0; unit < (GLuint)units; unit++) {
        kit->ActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; i < FIPS_FIXED_FUNCTION_KINDS; i++)
            if (is_arb ? level_size(kit, &fips_texture_kinds[i], 0, GL_TEXTURE_WIDTH)
                       : driver->IsEnabled(fips_texture_kinds[i].target))
                add(textures, (struct fips_sampled){unit, &fips_texture_kinds[i], true});
    }
}

static GLint parameter(const struct fips_kit *kit, const struct fips_sampled *sampled, GLenum name)
{
    GLint value = 0;
    if (sampled->sampler && name == GL_TEXTURE_MIN_FILTER)
        kit->GetSamplerParameteriv(sampled->sampler, name, &value);
    else
        kit->GetTexParameteriv(sampled->kind->target, name, &value);
    return value;
}

/* Of the active unit's texture. Returns whether its replacement is any smaller: a texture that has
 * no image, or lacks the mipmaps that its filter needs, already reads as one black texel. */
static bool describe(const struct fips_kit *kit, const struct fips_sampled *sampled,
                     struct fips_size target, struct fips_facts *facts)
{
    const struct fips_texture_kind *kind = sampled->kind;
    if (!has_known_size(kit, kind))
        return sampled->texture;
    GLint base = kind->has_levels ? parameter(kit, sampled, GL_TEXTURE_BASE_LEVEL) : 0;
    struct fips_size size = {(uint32_t)level_size(kit, kind, base, GL_TEXTURE_WIDTH),
                             (uint32_t)level_size(kit, kind, base, GL_TEXTURE_HEIGHT)};
    bool is_flat_texel = size.width <= 1 && size.height <= 1;
    if (is_flat_texel && level_size(kit, kind, base, GL_TEXTURE_DEPTH) <= 1)
        return false;
    if (kind->has_levels && !is_flat_texel) {
        GLint filter = parameter(kit, sampled, GL_TEXTURE_MIN_FILTER);
        bool wants_levels = filter != GL_NEAREST && filter != GL_LINEAR &&
                            parameter(kit, sampled, GL_TEXTURE_MAX_LEVEL) > base,
             has_levels = wants_levels && level_size(kit, kind, base + 1, GL_TEXTURE_WIDTH);
        if (wants_levels && !has_levels && size.width > 1 &&
            !(kit->has_immutable_textures && parameter(kit, sampled, GL_TEXTURE_IMMUTABLE_FORMAT)))
            return false;
        /* One of the target's own size is read texel by texel, and has no use for mipmaps. */
        facts->lacks_mipmaps = !has_levels && size.width > 1 && !fips_size_equal(size, target);
    }
    facts->texture_width = size.width;
    facts->texture_height = size.height;
    return true;
}

static void list_sampled(struct fips_textures *textures, const struct fips_kit *kit,
                         const struct fips_schedule *schedule, const struct fips_origins *origins)
{
    GLuint fragment_program = origins->by_stage[FIPS_STAGE_FRAGMENT];
    textures->count = 0;
    textures->has_unknown = may_be_bindless(kit, schedule, fragment_program);
    for (size_t i = 0; i < origins->count; i++) {
        const struct fips_default_block *list =
            fips_default_block_of(kit->state, origins->programs[i]);
        textures->has_unknown |= !list;
        for (GLint at = 0; list && at < list->count; at++)
            add_sampler(textures, kit, schedule, origins->programs[i], (GLint)list->indices[at]);
    }
    /* A program that has sources, but none for the fragment stage, leaves it to fixed function. */
    const char *sources = fips_origin_sources(kit, fragment_program);
    if (kit->driver->is_compatibility && fips_last_stage(origins) == FIPS_STAGE_FRAGMENT &&
        (!fragment_program || (*sources && !strstr(sources, "fragment:"))))
        add_fixed_function(textures, kit);
}

bool fips_textures_find(struct fips_textures *textures, const struct fips_kit *kit,
                        const struct fips_schedule *schedule, const struct fips_origins *origins,
                        struct fips_size target, struct fips_facts *facts)
{
    GLenum active = (GLenum)fips_kit_integer(kit, GL_ACTIVE_TEXTURE);
    list_sampled(textures, kit, schedule, origins);
    struct fips_facts counts = {.kept_textures = textures->has_unknown};
    bool are_whole = true;
    size_t found = textures->count;
    textures->count = 0;
    for (size_t i = 0; i < found; i++) {
        struct fips_sampled sampled = textures->all[i];
        if (sampled.is_read_early) {
            counts.kept_textures += sampled.is_read_late;
            continue;
        }
        kit->ActiveTexture(GL_TEXTURE0 + sampled.unit);
        sampled.texture = (GLuint)fips_kit_integer(kit, sampled.kind->binding);
        sampled.sampler = kit->BindSampler ? (GLuint)fips_kit_integer(kit, GL_SAMPLER_BINDING) : 0;
        /* Another context may have deleted them. */
        are_whole &= (!sampled.texture || kit->IsTexture(sampled.texture)) &&
                     (!sampled.sampler || kit->IsSampler(sampled.sampler));
        struct fips_facts own = {0};
        ++*(describe(kit, &sampled, target, &own) ? &counts.textures : &counts.tiny_textures);
        fips_facts_add(facts, &own);
        textures->all[textures->count++] = sampled;
    }
    fips_facts_add(facts, &counts);
    kit->ActiveTexture(active);
    return are_whole;
}

static void set_unit(const struct fips_kit *kit, const struct fips_sampled *sampled, GLuint texture,
                     GLuint sampler)
{
    kit->ActiveTexture(GL_TEXTURE0 + sampled->unit);
    kit->BindTexture(sampled->kind->target, texture);
    if (sampled->sampler)
        kit->BindSampler(sampled->unit, sampler);
}

void fips_textures_replace(struct fips_textures *textures, const struct fips_kit *kit)
{
    GLenum active = (GLenum)fips_kit_integer(kit, GL_ACTIVE_TEXTURE);
    for (struct fips_sampled *it = textures->all; it < textures->all + textures->count; it++) {
        kit->GenTextures(1, &it->replacement);
        set_unit(kit, it, it->replacement, 0);
    }
    kit->ActiveTexture(active);
}

void fips_textures_restore(const struct fips_textures *textures, const struct fips_kit *kit)
{
    GLenum active = (GLenum)fips_kit_integer(kit, GL_ACTIVE_TEXTURE);
    for (const struct fips_sampled *it = textures->all; it < textures->all + textures->count;
         it++) {
        set_unit(kit, it, it->texture, it->sampler);
        kit->DeleteTextures(1, &it->replacement);
    }
    kit->ActiveTexture(active);
}
