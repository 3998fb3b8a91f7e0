/* How far the outputs of a trial's two framebuffers differ. This needs an entered kit. */
#pragma once

#include "gl/measure/experiments/samples.h"
#include "sinks/experiments/task.h"

/* Compares the colour buffers and those `planes`, and adds the differing pixels to the result's.
 * Its comparison names what could not be compared, and keeps images of the output in which most
 * pixels differ. */
void fips_compare_outputs(struct fips_task_result *result, struct fips_kit *kit,
                          struct fips_sample_programs *programs, const GLuint framebuffers[2],
                          const struct fips_draw_target *target, GLbitfield planes);

/* The same for a layer of an image that a shader stores to, which is each framebuffer's colour.
 * False if it could not be compared. */
bool fips_compare_image(struct fips_task_result *result, struct fips_kit *kit,
                        const GLuint framebuffers[2], const struct fips_draw_target *target);
