/* Which texture units a shader reads. The others hold what earlier draws left there, which changes
 * with culling. */
#pragma once

#include "gl/state/state.h"

/* A bit for each unit, for the shader that is in use. Asks the driver in the first frame that uses
 * it, and then ever more seldom. Without a GLSL program, it is the first unit. */
uint64_t fips_sampled_units(struct fips_gl_state *state, uint32_t shader, bool is_dispatch);
