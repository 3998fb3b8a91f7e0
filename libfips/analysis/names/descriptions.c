#include "analysis/names/descriptions.h"

#include <stdlib.h>
#include <string.h>

/* Up to this many shaders, each new one has all described again. Then it takes an eighth more, so
 * that the work in all stays in proportion to their number. */
enum {
    ALWAYS_REVIEWED = 64,
    MAX_KEPT_SOURCES = 4 * FIPS_MAX_SHADERS
};

static struct fips_sibling *sibling_of(const struct fips_descriptions *descriptions,
                                       const struct fips_name *name)
{
    return (void *)fips_map_get(&descriptions->siblings.by_hash, name->hash);
}

static uint64_t key_of(uint64_t hash, enum fips_stage stage)
{
    return hash + stage;
}

void fips_descriptions_see_source(struct fips_descriptions *descriptions,
                                  const struct fips_shader_source *source)
{
    uint64_t key = key_of(source->hash, source->stage);
    if (source->stage == FIPS_STAGE_NOT_GLSL || descriptions->clues.count == MAX_KEPT_SOURCES ||
        fips_map_get(&descriptions->clues, key))
        return;
    char *clues = fips_clues_of_stage(source);
    if (clues && !fips_map_put(&descriptions->clues, key, (uintptr_t)clues))
        free(clues);
}

static void add_clues_of_stage(const struct fips_descriptions *descriptions, const char *sources,
                               enum fips_stage stage, struct fips_text *clues)
{
    size_t length = strlen(fips_stage_words[stage]);
    for (const char *at = sources; *at; at += strcspn(at, " "), at += *at == ' ') {
        if (strncmp(at, fips_stage_words[stage], length) != 0 || at[length] != ':')
            continue;
        const char *found = (const char *)fips_map_get(
            &descriptions->clues, key_of(strtoull(at + length + 1, NULL, 16), stage));
        fips_text_add(clues, found ? found : "");
    }
}

/* The last stage's clues come first: it mostly says more about what is drawn. */
static void add_sibling(struct fips_descriptions *descriptions, const struct fips_catalog *catalog,
                        const struct fips_name *name)
{
    struct fips_text clues = {0};
    for (int stage = FIPS_STAGE_COMPUTE; stage >= FIPS_STAGE_VERTEX; stage--)
        add_clues_of_stage(descriptions, fips_catalog_string(catalog, name->sources), stage,
                           &clues);
    if (name->uniforms || (!name->sources && name->kind == FIPS_NAME_PROGRAM)) {
        char *more = fips_clues_of_uniforms(fips_catalog_string(catalog, name->uniforms));
        fips_text_add(&clues, more ? more : "");
        free(more);
    }
    if (clues.length)
        fips_sibling_add(&descriptions->siblings, name->hash, fips_text_string(&clues));
    fips_text_free(&clues);
}

void fips_descriptions_see_name(struct fips_descriptions *descriptions,
                                const struct fips_catalog *catalog, uint32_t id)
{
    const struct fips_name *name = &catalog->names[id];
    if (!name->hash || name->kind > FIPS_NAME_PIPELINE)
        return;
    if (!sibling_of(descriptions, name))
        add_sibling(descriptions, catalog, name);
    struct fips_sibling *sibling = sibling_of(descriptions, name);
    if (!sibling || !descriptions->is_drawn[id])
        return;
    /* Its role may have been all that told it from another. */
    if (sibling->ruled_out && name->ruled_out & ~sibling->ruled_out)
        descriptions->joined_at_review -= descriptions->joined_at_review > 0;
    sibling->ruled_out |= name->ruled_out;
    sibling->is_stale = descriptions->have_changed = true;
}

void fips_descriptions_see_row(struct fips_descriptions *descriptions,
                               const struct fips_catalog *catalog, uint32_t id)
{
    uint32_t shader = catalog->rows[id].shader;
    struct fips_sibling *sibling = sibling_of(descriptions, &catalog->names[shader]);
    if (!sibling || descriptions->is_drawn[shader] ||
        descriptions->drawn_count == FIPS_COUNT(descriptions->drawn))
        return;
    descriptions->is_drawn[shader] = true;
    descriptions->drawn[descriptions->drawn_count++] = (uint16_t)shader;
    sibling->is_stale |=
        fips_sibling_join(&descriptions->siblings, sibling) || !sibling->description;
    descriptions->have_changed = true;
}

static void describe(const struct fips_siblings *siblings, struct fips_catalog *catalog,
                     const struct fips_name *name, struct fips_sibling *sibling)
{
    struct fips_text text = {0};
    fips_sibling_describe(siblings, sibling, fips_catalog_string(catalog, name->label), &text);
    /* Half the strings are kept for new names. Past that, none is better than an outdated one. */
    if (strcmp(fips_text_string(&text), fips_catalog_string(catalog, sibling->description)) != 0)
        sibling->description = catalog->string_bytes < FIPS_MAX_STRING_BYTES / 2 && !text.failed
                                   ? fips_catalog_add_string(catalog, text.bytes, text.length)
                                   : 0;
    sibling->is_stale = false;
    fips_text_free(&text);
}

void fips_descriptions_update(struct fips_descriptions *descriptions, struct fips_catalog *catalog,
                              void (*changed)(void *data, uint32_t id), void *data)
{
    const struct fips_siblings *siblings = &descriptions->siblings;
    uint32_t compared = FIPS_MIN(siblings->joined, FIPS_COMPARED_SHADERS),
             before = descriptions->joined_at_review;
    const uint16_t *end = descriptions->drawn + descriptions->drawn_count;
    if (compared > before + (before < ALWAYS_REVIEWED ? 0 : before / 8)) {
        descriptions->joined_at_review = compared;
        for (const uint16_t *id = descriptions->drawn; id < end; id++) {
            struct fips_sibling *sibling = sibling_of(descriptions, &catalog->names[*id]);
            if (sibling)
                sibling->is_stale |= sibling->number <= FIPS_COMPARED_SHADERS;
        }
    }
    for (const uint16_t *id = descriptions->drawn; id < end; id++) {
        struct fips_name *name = &catalog->names[*id];
        struct fips_sibling *sibling = sibling_of(descriptions, name);
        if (!sibling)
            continue;
        bool is_labelled = name->label && !name->label_is_from_source;
        if (sibling->is_stale && !is_labelled)
            describe(siblings, catalog, name, sibling);
        uint32_t description = is_labelled ? 0 : sibling->description;
        if (name->description != description) {
            name->description = description;
            changed(data, *id);
        }
    }
    descriptions->have_changed = false;
}

void fips_descriptions_free(struct fips_descriptions *descriptions)
{
    fips_map_clear(&descriptions->clues, free);
    fips_siblings_free(&descriptions->siblings);
}
