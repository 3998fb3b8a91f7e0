/* Finds the pixels that draws touch. Their repeats blend black into a white framebuffer, so the
 * program's own shaders decide which fragments survive. To count fragments, a flat
 * shader takes one 255th from the white for each. These need an entered kit. */
#pragma once

#include "gl/measure/experiments/targets.h"
#include "sinks/experiments/task.h"

/* Valid when zeroed. */
struct fips_marking {
    bool counts;
    struct fips_blending {
        GLint factors[4], equations[2], mask[4];
    } blending; /* the program's, during a repeat */
};

/* The private framebuffer that marks the draws to `target`. */
struct fips_draw_target fips_marking_target(const struct fips_draw_target *target);

/* Around the making of that framebuffer, and each repeat. */
void fips_marking_begin(struct fips_marking *marking, struct fips_kit *kit);
void fips_marking_end(const struct fips_marking *marking, const struct fips_kit *kit);

/* Adds the marks in `framebuffer` to the result. `is_shown` if the program's draw framebuffer is
 * still `target`, whose colours then become the background. */
bool fips_marking_collect(const struct fips_marking *marking, struct fips_kit *kit,
                          GLuint framebuffer, const struct fips_draw_target *target, bool is_shown,
                          struct fips_task_result *result);
