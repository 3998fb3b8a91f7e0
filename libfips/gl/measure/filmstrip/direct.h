/* Reads a picture in the program's own context, which stalls. It makes no GL object, and puts back
 * all state that it changes. Needs fips_state_may_time. */
#pragma once

#include "gl/measure/kit.h"
#include "recorder/thumbnail.h"

/* What is about to be swapped, or else what is being drawn to. On failure, tells the recorder why
 * and returns NULL. Sets `refused` if the driver would refuse every later read too. */
struct fips_thumbnail *fips_direct_read(struct fips_gl_state *state, bool at_swap,
                                        struct fips_size size, bool *refused);

/* What is being drawn to, as far as the viewport reaches. */
struct fips_thumbnail *fips_direct_read_target(struct fips_gl_state *state, bool *refused);

/* From the read framebuffer as it is bound, bottom row first, in any format and type that suit it.
 * Errors are the caller's to look for. */
bool fips_direct_read_buffer(struct fips_kit *kit, struct fips_box box, GLenum format, GLenum type,
                             void *pixels);
