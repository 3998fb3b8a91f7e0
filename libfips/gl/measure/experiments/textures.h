/* The textures that only a draw's fragment stage reads. Each can be replaced by a new one without
 * an image, for which the driver reads a single black texel. Texture 0 would not do, since a
 * program may give it an image like any other. These need an entered kit. */
#pragma once

#include "gl/measure/ports.h"
#include "sinks/experiments/schedule.h"

enum {
    FIPS_MAX_SAMPLED = 192
};

struct fips_textures {
    struct fips_sampled {
        GLuint unit;
        const struct fips_texture_kind *kind;
        bool is_read_late;  /* by the fragment stage */
        bool is_read_early; /* by another: without it, the geometry would change */
        GLuint texture, sampler, replacement;
    } all[FIPS_MAX_SAMPLED];
    size_t count;
    bool has_unknown; /* the fragment stage may read others that cannot be found */
};

/* Also describes them in `facts`. False if one could not be bound again. */
bool fips_textures_find(struct fips_textures *textures, const struct fips_kit *kit,
                        const struct fips_schedule *schedule, const struct fips_origins *origins,
                        struct fips_size target, struct fips_facts *facts);

void fips_textures_replace(struct fips_textures *textures, const struct fips_kit *kit);
void fips_textures_restore(const struct fips_textures *textures, const struct fips_kit *kit);
