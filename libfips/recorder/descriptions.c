#include "recorder/descriptions.h"

#include <string.h>

/* Up to this many shaders, each new one has all described again. Then it takes an eighth more, so
 * that the work in all stays in proportion to their number. */
enum {
    ALWAYS_REVIEWED = 64
};

static struct fips_sibling *sibling_of(const struct fips_descriptions *descriptions,
                                       const struct fips_name *name)
{
    return (void *)fips_map_get(&descriptions->siblings.by_hash, name->hash);
}

void fips_descriptions_add(struct fips_descriptions *descriptions,
                           const struct fips_catalog *catalog, uint32_t shader)
{
    struct fips_sibling *sibling = sibling_of(descriptions, &catalog->names[shader]);
    if (!sibling || descriptions->drawn_count == FIPS_COUNT(descriptions->drawn))
        return;
    descriptions->drawn[descriptions->drawn_count++] = (uint16_t)shader;
    sibling->is_stale |=
        fips_sibling_join(&descriptions->siblings, sibling) || !sibling->description;
    descriptions->have_changed = true;
}

void fips_descriptions_revise(struct fips_descriptions *descriptions,
                              const struct fips_catalog *catalog, uint32_t shader,
                              uint8_t ruled_out)
{
    struct fips_sibling *sibling = sibling_of(descriptions, &catalog->names[shader]);
    if (!sibling || (ruled_out && !(ruled_out & ~sibling->ruled_out)))
        return;
    /* Its role may have been all that told it from another. */
    if (sibling->ruled_out && ruled_out)
        descriptions->joined_at_review -= descriptions->joined_at_review > 0;
    sibling->ruled_out |= ruled_out;
    sibling->is_stale = descriptions->have_changed = true;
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
                              const struct fips_sinks *sinks)
{
    const struct fips_siblings *siblings = &descriptions->siblings;
    uint32_t compared = FIPS_MIN(siblings->joined, FIPS_COMPARED_SHADERS),
             before = descriptions->joined_at_review;
    const uint16_t *end = descriptions->drawn + descriptions->drawn_count;
    if (compared > before + (before < ALWAYS_REVIEWED ? 0 : before / 8)) {
        descriptions->joined_at_review = compared;
        for (const uint16_t *id = descriptions->drawn; id < end; id++) {
            struct fips_sibling *sibling = sibling_of(descriptions, &catalog->names[*id]);
            sibling->is_stale |= sibling->number <= FIPS_COMPARED_SHADERS;
        }
    }
    for (const uint16_t *id = descriptions->drawn; id < end; id++) {
        struct fips_name *name = &catalog->names[*id];
        struct fips_sibling *sibling = sibling_of(descriptions, name);
        bool is_labelled = name->label && !name->label_is_from_source;
        if (sibling->is_stale && !is_labelled)
            describe(siblings, catalog, name, sibling);
        uint32_t description = is_labelled ? 0 : sibling->description;
        if (name->description != description) {
            name->description = description;
            FIPS_TELL_SINKS(sinks, name, *id);
        }
    }
    descriptions->have_changed = false;
}
