/* The program objects that the next draw or dispatch runs. This needs a loaded kit. */
#pragma once

#include "gl/measure/kit.h"

/* Stages go by enum fips_stage. */
enum {
    FIPS_GRAPHICS_STAGES = FIPS_STAGE_COMPUTE,
    FIPS_SHADER_STAGES = FIPS_STAGE_NOT_GLSL
};

extern const struct fips_shader_stage {
    const char *word; /* in a name's `sources` */
    GLenum type;
    GLenum referenced_name; /* for glGetProgramResourceiv */
} fips_shader_stages[FIPS_SHADER_STAGES];

struct fips_origins {
    GLuint current;                        /* 0 under a pipeline or fixed function */
    GLuint by_stage[FIPS_SHADER_STAGES];   /* 0 for none; a program may lack the stage */
    GLuint programs[FIPS_GRAPHICS_STAGES]; /* each one once */
    size_t count;
};

/* Compute for a dispatch, and else fragment. */
static inline enum fips_stage fips_last_stage(const struct fips_origins *origins)
{
    return origins->by_stage[FIPS_STAGE_COMPUTE] ? FIPS_STAGE_COMPUTE : FIPS_STAGE_FRAGMENT;
}

void fips_origins_find(const struct fips_kit *kit, struct fips_origins *origins, bool is_dispatch);

/* The `sources` of the program's name in the catalog. */
const char *fips_origin_sources(const struct fips_kit *kit, GLuint program);
