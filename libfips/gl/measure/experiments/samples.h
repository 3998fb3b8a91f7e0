/* Compares two multisampled framebuffers sample by sample. Resolving them would hide differences:
 * it averages colours, and keeps a single sample of depth, stencil and integers. Only a shader can
 * read samples, and a compute shader depends on the least of the program's state. This needs an
 * entered kit. */
#pragma once

#include "gl/measure/experiments/outputs.h"

/* Valid when zeroed. */
struct fips_sample_programs {
    GLuint by_type[3]; /* float, signed and unsigned */
};

/* Sets each pixel's largest difference, in the units of fips_pixel_value and at least 1 if there is
 * any. False before GL 4.3, and on GLES, which has no blit into a multisampled texture. */
bool fips_samples_compare(struct fips_sample_programs *programs, struct fips_kit *kit,
                          const GLuint framebuffers[2], const struct fips_draw_target *target,
                          enum fips_output output, uint32_t *differences);

void fips_sample_programs_delete(struct fips_sample_programs *programs, const struct fips_kit *kit);
