/* A program that comes as a binary has only the names of its uniforms to be known by. */
#pragma once

#include "gl/state/state.h"

/* For the `uniforms` of struct fips_name, as a string to free. Asks the driver, so no lock may be
 * held. */
char *fips_uniforms_of_binary(struct fips_gl_state *state, GLuint program);
