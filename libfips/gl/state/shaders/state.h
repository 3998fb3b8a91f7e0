/* A context's shadow of which shaders are in use. A "shader" is a name in the catalog: a link of a
 * program or several identical ones, or one combination of such. */
#pragma once

#include "base/map.h"
#include "gl_api.h"
#include "recorder/names.h"

/* By their bits in glUseProgramStages. */
enum {
    FIPS_FRAGMENT_STAGE = 1,
    FIPS_COMPUTE_STAGE = 5,
    FIPS_STAGES = 8
};
enum {
    FIPS_PROGRAM_CACHE_SIZE = 2048
};

struct fips_binding {
    GLuint name;
    uint32_t shader; /* outlives the program's deletion, or a failed relink */
};

struct fips_pipeline {
    bool verified;
    char label[FIPS_MAX_LABEL_BYTES + 1];
    struct fips_binding stages[FIPS_STAGES];
};

/* See roles.h. Zeroed, it is as in a new context. */
struct fips_role_state {
    bool blends, tests_depth, tests_stencil, masks_colour, masks_depth;
    bool may_be_stale; /* for good, once a call may have changed those unseen */
    int skips;         /* draws to pass over before the next check */
    int eager_checks;  /* to make with no skips between them */
};

struct fips_shader_state {
    uint32_t draw; /* 0 when it has to be worked out again */
    bool unknown;  /* the driver has to be asked first */
    bool feedback_active;
    bool has_stage_programs; /* glUseShaderProgramEXT has been called */
    struct fips_binding program;

    GLuint pipeline;
    struct fips_map pipelines;

    bool uses_arb, arb_enabled[2]; /* vertex, fragment */
    GLuint arb_programs[2];

    struct fips_cached_program {
        GLuint name;
        uint32_t generation, shader;
        uint32_t row, group, pass; /* where it last drew, if the row is not 0 */
    } cache[FIPS_PROGRAM_CACHE_SIZE];
    struct fips_role_state roles;
    struct fips_map default_blocks; /* program -> struct fips_default_block */
};
