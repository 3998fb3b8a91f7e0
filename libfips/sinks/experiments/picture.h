/* The pictures that experiments take, and their members in a capture's records. */
#pragma once

#include "sinks/experiments/pixel_sets.h"

/* What a trial's two shaders drew. Valid when zeroed. */
struct fips_comparison {
    uint64_t max_difference;
    bool max_is_integer;
    uint64_t differing_outputs, not_compared;   /* sets of enum fips_output */
    uint64_t shown_differing_pixels;            /* in the output that the images are of */
    uint64_t shown_output;                      /* identifies it */
    uint64_t compared_values, differing_values; /* of buffers */
    struct fips_thumbnail *before, *after, *difference;
};

/* The size that a framebuffer is shrunk to. */
struct fips_size fips_picture_size(struct fips_size size);

/* Appends the members for the image with the most touched pixels, if there is one, to an open
 * record. */
void fips_picture_write(const struct fips_pixel_sets *touched, struct fips_text *out);

/* Joins images of one output, and else keeps those in which more pixels differ, taking them from
 * `more` if need be. */
void fips_comparison_merge(struct fips_comparison *sum, struct fips_comparison *more);

/* Needs all three images. */
void fips_comparison_write(const struct fips_comparison *comparison, struct fips_text *out);

void fips_comparison_free_images(struct fips_comparison *comparison);
