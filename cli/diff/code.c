#include "diff/code.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The length of the space or comment at `text`; 0 at code. In an ARB program, # opens a comment. */
static size_t ignored_length(const char *text, bool is_arb)
{
    if (starts_with(text, "/*")) {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    if (starts_with(text, "//") || starts_with(text, "#line ") || (is_arb && *text == '#'))
        return strcspn(text, "\r\n");
    return isspace((unsigned char)*text) != 0;
}

/* Whatever is ignored between two tokens counts as one space, or as one newline if it ends a line,
 * which matters to the preprocessor. */
static uint64_t hash_code(const char *text)
{
    bool is_arb = starts_with(text, "!!");
    uint64_t hash = FIPS_HASH_START;
    char gap = '\n';
    while (*text) {
        size_t ignored = ignored_length(text, is_arb);
        if (ignored) {
            gap = gap == '\n' || *text == '\n' || *text == '\r' ? '\n' : ' ';
            text += ignored;
            continue;
        }
        hash = fips_hash(fips_hash(hash, &gap, gap != '\0'), text++, 1);
        gap = '\0';
    }
    return hash | 1;
}

void code_hash_sources(struct fips_map *codes, const struct capture *capture)
{
    for (size_t i = 0; i < capture->sources.capacity; i++) {
        const struct fips_map_entry *entry = &capture->sources.entries[i];
        const struct source_text *source = (void *)entry->value;
        if (source && !source->cut)
            must_succeed(fips_map_put(codes, entry->key, (uintptr_t)hash_code(source->text)));
    }
}

uint64_t code_of_program(const struct fips_map *codes, const struct fips_catalog *catalog,
                         const struct fips_name *program)
{
    uint64_t hash = 0;
    for (const char *at = fips_catalog_string(catalog, program->sources); (at = strchr(at, ':'));) {
        uint64_t code = fips_map_get(codes, strtoull(++at, NULL, 16));
        if (!code)
            return 0;
        hash = fips_hash_word(hash, code) | 1;
    }
    return hash;
}
