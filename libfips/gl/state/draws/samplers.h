/* Which texture units a shader reads. The others hold what earlier draws left there, which changes
 * with culling. */
#pragma once

#include "gl/driver/sampler_types.h"
#include "gl/state/shaders/default_block.h"

struct fips_uniform_reader {
    GLuint program;
    const struct fips_default_block *list;
    glGetActiveUniform_function active_uniform;
    glGetUniformLocation_function location;
    glGetUniformiv_function integers;
    glGetUniformfv_function floats;
};

/* For the program in use. False if there is none whose uniforms can be read. */
bool fips_uniform_reader_open(struct fips_uniform_reader *reader, struct fips_gl_state *state,
                              bool is_dispatch);

/* A bit for each unit, for the shader that is in use. Asks the driver in the first frame that uses
 * it, and then ever more seldom. Fixed function may read any of the first eight, and an ARB program
 * is taken to read the first. */
uint64_t fips_sampled_units(struct fips_gl_state *state, uint32_t shader, bool is_dispatch);

/* Those of the sampled units that the draw in progress does read. Fixed function enables them draw
 * by draw, so this asks the driver each time. */
uint64_t fips_units_read(struct fips_gl_state *state, uint32_t shader, uint64_t sampled);
