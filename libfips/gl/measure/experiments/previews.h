/* Small pictures of any output, in which depth, integers and light beyond 1 can be seen. These need
 * an entered kit. */
#pragma once

#include "gl/measure/experiments/outputs.h"

/* Of the first colour buffer of `source`, which `target` describes, or else its depth. The GPU
 * shrinks it to `size`, so little is read. Changes the bindings. NULL on failure. */
struct fips_thumbnail *fips_preview_read(struct fips_kit *kit, GLuint source,
                                         const struct fips_draw_target *target,
                                         struct fips_size size);
