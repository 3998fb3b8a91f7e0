/* The program objects that the next draw runs. This needs an entered kit. */
#pragma once

#include "gl/measure/kit.h"

enum {
    FIPS_FIRST_GRAPHICS_STAGE,
    FIPS_LAST_GRAPHICS_STAGE = 4, /* the fragment stage */
    FIPS_GRAPHICS_STAGES
};

extern const struct fips_graphics_stage {
    const char *word; /* in a name's `sources` */
    GLenum type;
    GLenum referenced_name; /* for glGetProgramResourceiv */
} fips_graphics_stages[FIPS_GRAPHICS_STAGES];

struct fips_origins {
    GLuint current;                        /* 0 under a pipeline or fixed function */
    GLuint by_stage[FIPS_GRAPHICS_STAGES]; /* 0 for none; a program may lack the stage */
    GLuint programs[FIPS_GRAPHICS_STAGES]; /* each one once */
    size_t count;
};

void fips_origins_find(const struct fips_kit *kit, struct fips_origins *origins);

/* The `sources` of the program's name in the catalog. */
const char *fips_origin_sources(const struct fips_kit *kit, GLuint program);
