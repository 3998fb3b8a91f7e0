/* Gives a copy of a program the values that the original has. These need an entered kit. */
#pragma once

#include "gl/measure/experiments/origins.h"
#include "records/experiments.h"

enum {
    FIPS_MAX_GLSL_NAME_BYTES = 1040 /* with an array's index */
};

/* Valid when zeroed. */
struct fips_uniforms {
    struct fips_uniform {
        GLuint origin;
        GLint from, to; /* locations; or a block's indices, with no type */
        GLenum type;
    } * all;
    size_t count, capacity;
};

/* Finds where each of the copy's uniforms and blocks comes from. Adds a line to `log` for each that
 * has no origin. */
enum fips_refusal fips_uniforms_match(struct fips_uniforms *uniforms, const struct fips_kit *kit,
                                      const struct fips_origins *origins, GLuint copy,
                                      struct fips_text *log);

/* The copy must be in use. */
void fips_uniforms_copy(const struct fips_uniforms *uniforms, const struct fips_kit *kit,
                        GLuint copy);

void fips_uniforms_free(struct fips_uniforms *uniforms);

/* Its name, without an array's "[0]", and its size. Returns its type. */
GLenum fips_uniform_describe(const struct fips_kit *kit, GLuint program, GLint index,
                             char name[FIPS_MAX_GLSL_NAME_BYTES], GLint *size);

/* Of one element of the uniform with that name. */
GLint fips_uniform_location(const struct fips_kit *kit, GLuint program, const char *name,
                            GLint element);
