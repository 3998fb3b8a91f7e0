/* The textures that only a draw's fragment stage reads. Unbinding one leaves the driver's own
 * stand-in, a single black texel. These need an entered kit. */
#pragma once

#include "gl/measure/experiments/origins.h"
#include "sinks/experiments/schedule.h"

enum {
    FIPS_MAX_SAMPLED = 192
};

struct fips_textures {
    struct fips_sampled {
        GLuint unit;
        const struct fips_sampler_kind *kind;
        bool is_kept; /* an earlier stage reads it: without it, the geometry would change */
        GLuint texture, sampler;
    } all[FIPS_MAX_SAMPLED];
    size_t count;
};

/* Also describes them in `facts`. False if one could not be bound again. */
bool fips_textures_find(struct fips_textures *textures, const struct fips_kit *kit,
                        const struct fips_schedule *schedule, const struct fips_origins *origins,
                        struct fips_size target, struct fips_facts *facts);

void fips_textures_bind(const struct fips_textures *textures, const struct fips_kit *kit,
                        bool are_bound);
