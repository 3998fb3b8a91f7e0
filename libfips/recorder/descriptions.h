/* Keeps the shaders' descriptions in the catalog up to date: a new shader can change what tells the
 * others apart. Valid when zeroed. All calls need the recorder's lock. */
#pragma once

#include "recorder/siblings.h"
#include "recorder/sink.h"

struct fips_descriptions {
    struct fips_siblings siblings;
    bool have_changed;
    uint32_t joined_at_review; /* how many there were when all were last described */
    uint32_t drawn_count;
    uint16_t drawn[FIPS_MAX_SHADERS]; /* their names' ids */
};

/* The shader has had its first draw. */
void fips_descriptions_add(struct fips_descriptions *descriptions,
                           const struct fips_catalog *catalog, uint32_t shader);

/* Its label has changed, or some of its roles (enum fips_role) have been ruled out. */
void fips_descriptions_revise(struct fips_descriptions *descriptions,
                              const struct fips_catalog *catalog, uint32_t shader,
                              uint8_t ruled_out);

/* Call it when `have_changed`. Tells the sinks of each name that changes. */
void fips_descriptions_update(struct fips_descriptions *descriptions, struct fips_catalog *catalog,
                              const struct fips_sinks *sinks);
