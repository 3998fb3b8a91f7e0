/* Lists a program's uniforms that are in no uniform block, or failing that all. An engine's blocks
 * can hold thousands, and Mesa takes longer to describe each the more there are: 140 ms for all of
 * one of Godot's. */
#pragma once

#include "gl/state/state.h"

struct fips_default_block {
    uint32_t generation;
    GLint count;
    GLuint indices[];
};

/* Of a linked program. Valid until the next call for that program. NULL when out of memory. */
const struct fips_default_block *fips_default_block_of(struct fips_gl_state *state, GLuint program);

/* After a link that no wrapper has seen. */
void fips_default_blocks_forget(struct fips_gl_state *state);
