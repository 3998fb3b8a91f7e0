/* Derives a few words for each shader that has no label, and keeps them up to date in the catalog:
 * a new shader can change what tells the others apart. Valid when zeroed. */
#pragma once

#include "analysis/names/siblings.h"
#include "records/catalog.h"

struct fips_descriptions {
    struct fips_map clues; /* of each source and stage: a string */
    struct fips_siblings siblings;
    bool have_changed;
    uint32_t joined_at_review; /* how many there were when all were last described */
    uint32_t drawn_count;
    uint16_t drawn[FIPS_MAX_SHADERS]; /* their names' ids */
    bool is_drawn[FIPS_MAX_NAMES];
};

/* These take the records of a process in their order. A name may come again. */
void fips_descriptions_see_source(struct fips_descriptions *descriptions,
                                  const struct fips_shader_source *source);
void fips_descriptions_see_name(struct fips_descriptions *descriptions,
                                const struct fips_catalog *catalog, uint32_t id);
void fips_descriptions_see_row(struct fips_descriptions *descriptions,
                               const struct fips_catalog *catalog, uint32_t id);

/* Call it when `have_changed`. `changed` gets each name whose description changes. */
void fips_descriptions_update(struct fips_descriptions *descriptions, struct fips_catalog *catalog,
                              void (*changed)(void *data, uint32_t id), void *data);

void fips_descriptions_free(struct fips_descriptions *descriptions);
