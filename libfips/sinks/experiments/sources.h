/* The text of the program's shaders, kept so that variants can be compiled from it. */
#pragma once

#include "base/map.h"
#include "records/catalog.h"

/* Valid when zeroed. */
struct fips_sources {
    struct fips_map texts; /* hash -> string */
    size_t bytes;
};

void fips_sources_add(struct fips_sources *sources, uint64_t hash, const char *text, size_t length);

/* Steps through a name's `sources`: finds the next one of that stage, and moves `list` past it.
 * False at the end. `text` lasts as long as the process, and is NULL if it was not kept. */
bool fips_sources_next(const struct fips_sources *sources, const char **list, const char *stage,
                       const char **text);

/* Whether the shader's fragment or compute stage has a branch that a texture's value might decide.
 */
bool fips_sources_have_branches(const struct fips_sources *sources,
                                const struct fips_catalog *catalog, uint32_t shader);

/* Whether the word occurs by itself, and not in a longer name or a preprocessor directive. */
bool fips_source_has_word(const char *text, const char *word);
