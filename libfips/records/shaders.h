/* What is recorded of a shader, from which the analysis derives a name for it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In the order that they run. */
enum fips_stage {
    FIPS_STAGE_VERTEX,
    FIPS_STAGE_TESS_CONTROL,
    FIPS_STAGE_TESS_EVALUATION,
    FIPS_STAGE_GEOMETRY,
    FIPS_STAGE_FRAGMENT,
    FIPS_STAGE_COMPUTE,
    FIPS_STAGE_NOT_GLSL
};

/* Of the GLSL stages; ends with NULL. */
extern const char *const fips_stage_words[];

struct fips_shader_source {
    uint64_t hash;
    const char *text; /* terminated */
    size_t length;
    enum fips_stage stage;
    bool is_es;
};

/* The value of `#define SHADER_NAME`, as a string to free; or NULL. */
char *fips_source_defined_name(const char *source);

/* What every draw of a shader may have in common. */
enum fips_role {
    FIPS_ROLE_DEPTH_ONLY = 1 << 0,
    FIPS_ROLE_BLENDED = 1 << 1,
    FIPS_ROLE_ONE_QUAD = 1 << 2,      /* or triangle */
    FIPS_ROLE_COVERING_QUAD = 1 << 3, /* and the program has vertices that cover the viewport */
};
