/* How far the pixels of a trial's two framebuffers differ. This needs an entered kit. */
#pragma once

#include "gl/measure/experiments/targets.h"
#include "sinks/experiments/picture.h"

/* Adds each colour buffer that can be read. The images are of the one in which most pixels differ.
 */
void fips_comparison_add(struct fips_comparison *comparison, struct fips_kit *kit,
                         const GLuint framebuffers[2], const struct fips_draw_target *target);
