/* Finds the clues (recorder/clues.h) by which a shader may be told from its siblings. */
#pragma once

#include "base/text.h"
#include "gl/state/state.h"

/* Those of one GLSL stage, as a string to free; NULL if it has none. `name` is its SHADER_NAME, or
 * NULL. The work is in proportion to the source, and bounded. */
char *fips_clues_of_stage(const struct fips_text *source, const char *name, GLenum type,
                          bool is_es);

/* Those of a linked program that came with no source. Asks the driver, so no lock may be held. */
char *fips_clues_of_binary(struct fips_gl_state *state, GLuint program);
