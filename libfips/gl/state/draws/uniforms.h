/* Follows the uniforms that a program changes between the draws of one frame: they may be all that
 * makes one copy of a mesh expensive. Matrices are left out, since they move with the camera. */
#pragma once

#include "gl/state/draws/tree.h"
#include "gl/state/state.h"

enum {
    FIPS_UNIFORM_SLOTS = 32
};

/* Of one program. Locations share slots. */
struct fips_uniforms {
    /* Of the changing ones' values; 0 if there are none. Whole numbers have the first hash and the
     * others the second, so that a position which is new in each frame does not hide a switch. */
    uint64_t hashes[FIPS_UNIFORM_LEVELS];
    uint32_t changing;                   /* a bit for each slot */
    uint32_t drawn_in;                   /* the latest frame */
    uint64_t values[FIPS_UNIFORM_SLOTS]; /* hashes; the lowest bit is the level */
};

/* Of the program in use; NULL when out of memory. */
struct fips_uniforms *fips_uniforms_in_use(struct fips_gl_state *state);

/* Under --by draw. `program` may be FIPS_BOUND. The value is in `array`, or else in `scalars`. */
void fips_uniform_set(struct fips_gl_state *state, int64_t program, GLint location, size_t bytes,
                      const void *array, const double scalars[4]);

#define FIPS_UNIFORM_SET(state, program, location, bytes, count, array, ...)                       \
    if (fips_count_uniforms(state, bytes, count) && (count) > 0)                                   \
    fips_uniform_set(state, program, location, bytes, array, (const double[]){__VA_ARGS__})

/* Adds "; name = value" for the first few that change, in the program in use. Asks the driver. */
void fips_uniforms_describe(struct fips_gl_state *state, struct fips_text *text);
