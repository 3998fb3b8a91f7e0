#include "sinks/experiments/sources.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

enum {
    MAX_BYTES = 128 << 20,
    ENTRY_BYTES = 64
};

void fips_sources_add(struct fips_sources *sources, uint64_t hash, const char *text, size_t length)
{
    if (fips_map_get(&sources->texts, hash) || sources->bytes + length + ENTRY_BYTES > MAX_BYTES)
        return;
    char *copy = fips_map_object(&sources->texts, hash, length + 1);
    if (copy) {
        memcpy(copy, text, length);
        sources->bytes += length + ENTRY_BYTES;
    }
}

bool fips_sources_next(const struct fips_sources *sources, const char **list, const char *stage,
                       const char **text)
{
    for (const char *colon; (colon = strchr(*list, ':'));) {
        bool is_wanted =
            (size_t)(colon - *list) == strlen(stage) && strncmp(*list, stage, strlen(stage)) == 0;
        char *end;
        uint64_t hash = strtoull(colon + 1, &end, 16);
        *list = end + (*end == ' ');
        if (is_wanted) {
            *text = (const char *)fips_map_get(&sources->texts, hash);
            return true;
        }
    }
    return false;
}

static bool continues_word(char letter)
{
    return letter == '_' || letter == '#' || (letter >= '0' && letter <= '9') ||
           ((letter | ' ') >= 'a' && (letter | ' ') <= 'z');
}

bool fips_source_has_word(const char *text, const char *word)
{
    for (const char *at = text; *word && (at = strstr(at, word)); at++)
        if ((at == text || !continues_word(at[-1])) && !continues_word(at[strlen(word)]))
            return true;
    return false;
}

bool fips_sources_have_branches(const struct fips_sources *sources,
                                const struct fips_catalog *catalog, uint32_t shader)
{
    const char *list = fips_catalog_string(catalog, catalog->names[shader].sources), *text;
    const char *stage = strstr(list, "compute:") ? "compute" : "fragment";
    while (fips_sources_next(sources, &list, stage, &text))
        if (!text || fips_source_has_word(text, "if") || fips_source_has_word(text, "while"))
            return true;
    return false;
}
