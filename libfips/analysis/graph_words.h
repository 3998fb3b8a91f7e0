/* How passes, steps and effects are named for people. Nothing here is printable yet. */
#pragma once

#include "analysis/summary.h"

/* "Framebuffer 3", "Compute program 7" or "Mipmaps of texture 2". */
void fips_pass_title(const struct fips_catalog *catalog, uint32_t pass, struct fips_text *text);

/* "texture 12 "albedo" (640x480 RGBA8)". */
void fips_resource_title(const struct fips_catalog *catalog, uint32_t resource,
                         struct fips_text *text);

/* Its pass's label, else its main shader's words, else its pass's title. */
void fips_step_name(const struct fips_graph *graph, size_t step, struct fips_text *text);

/* "bloom.frag and blur.comp": its first shader, which mostly says what it is for, and the most
 * expensive others. */
void fips_effect_name(const struct fips_graph *graph, const struct fips_effect *effect,
                      struct fips_text *text);

/* The step that it feeds, named as above, but by the shader that reads the effect's result. */
void fips_effect_name_join(const struct fips_graph *graph, const struct fips_effect *effect,
                           struct fips_text *text);

/* "#4; reads #2, #3; writes texture 5 (64x64 RGBA8)" for a pass, and "40x30x1 workgroups of 8x8x1"
 * for a compute shader. Nothing for any other line. */
void fips_line_describe_place(const struct fips_line *line, struct fips_text *text);
