#include "records/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

uint32_t fips_catalog_add_string(struct fips_catalog *catalog, const char *string, size_t limit)
{
    size_t length = string ? strnlen(string, limit) : 0;
    uint32_t at = catalog->string_bytes + 1;
    if (!length || at + length >= FIPS_MAX_STRING_BYTES)
        return 0;
    memcpy(catalog->strings + at, string, length);
    catalog->string_bytes = (uint32_t)(at + length);
    return at;
}

uint32_t fips_catalog_find_thread(const struct fips_catalog *catalog, uint32_t tid)
{
    uint32_t id = catalog->last_thread;
    while (id && catalog->threads[id].tid != tid)
        id--;
    return id;
}

bool fips_catalog_has_key(const struct fips_catalog *catalog, enum fips_by by)
{
    for (uint32_t row = 1; row <= catalog->last_row; row++)
        if (catalog->rows[row].keys[by])
            return true;
    return false;
}

bool fips_row_is_sound(const struct fips_catalog *catalog, const struct fips_row *row)
{
    bool is_split = false;
    for (int by = 0; by < FIPS_KEY_COUNT; by++) {
        if (row->keys[by] > catalog->last_name)
            return false;
        is_split |= row->keys[by] && fips_key_traits[by] & FIPS_KEY_SPLITS;
    }
    if (row->draw && catalog->names[row->draw].kind != FIPS_NAME_DRAW)
        return false;
    return row->op < FIPS_OP_COUNT && row->base <= catalog->last_row && is_split == !!row->base;
}

uint64_t fips_shader_identity(const struct fips_catalog *catalog, const struct fips_row *row)
{
    const struct fips_name *name = &catalog->names[row->shader];
    const char *label = fips_catalog_string(catalog, name->label);
    uint64_t identity = fips_hash(FIPS_HASH_START + row->op, label, strlen(label));
    if (*label && !name->label_is_from_source)
        return identity;
    return fips_hash_word(fips_random(&identity),
                          name->hash ? name->hash : (uint64_t)row->shader << 32);
}

size_t fips_shader_brief_length(const struct fips_catalog *catalog, const struct fips_name *name)
{
    return strcspn(fips_shader_words(catalog, name), name->description ? "," : "");
}

/* In releases 1 and 2, a dispatch had no pass. */
bool fips_row_is_dispatch(const struct fips_catalog *catalog, const struct fips_row *row)
{
    const char *sources = fips_catalog_string(catalog, catalog->names[row->shader].sources);
    return row->pass ? fips_pass_kind_of(&catalog->names[row->pass]) == FIPS_PASS_DISPATCH
                     : strncmp(sources, "compute:", strlen("compute:")) == 0;
}

double fips_row_pixels(const struct fips_catalog *catalog, const struct fips_row *row)
{
    char *end;
    unsigned long width =
        strtoul(fips_catalog_string(catalog, catalog->names[row->pass].detail), &end, 10);
    return *end ? (double)width * (double)strtoul(end + 1, NULL, 10) : 0;
}
