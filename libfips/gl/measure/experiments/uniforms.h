/* Gives a copy of a program the values that the original has. These need an entered kit. */
#pragma once

#include "gl/measure/ports.h"
#include "records/experiments.h"

/* Valid when zeroed. */
struct fips_uniforms {
    struct fips_uniform {
        GLuint origin;
        GLint from, to; /* locations; or a block's indices */
        GLenum type;    /* GL_UNIFORM_BLOCK or GL_SHADER_STORAGE_BLOCK for a block */
    } * all;
    size_t count, capacity;
    const char *accesses;     /* during the matching */
    bool may_store_to_inputs; /* the copy, where the original says readonly */
};

/* Finds where each of the copy's uniforms and blocks comes from. Adds a line to `log` for each that
 * has no origin. Whatever it can store to is bound where the original's is. `accesses` are those of
 * its edited stage (gl/state/shaders/accesses.h), or NULL without one. */
enum fips_refusal fips_uniforms_match(struct fips_uniforms *uniforms, const struct fips_kit *kit,
                                      const struct fips_origins *origins, GLuint copy,
                                      const char *accesses, struct fips_text *log);

/* The copy must be in use. */
void fips_uniforms_copy(const struct fips_uniforms *uniforms, const struct fips_kit *kit,
                        GLuint copy);

void fips_uniforms_free(struct fips_uniforms *uniforms);
