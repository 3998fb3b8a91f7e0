/* The pictures that experiments take, and their members in a capture's records. */
#pragma once

#include "recorder/thumbnail.h"

/* The pixels that a row touches in one frame. Valid when zeroed. */
struct fips_picture {
    uint32_t pass;
    struct fips_size size; /* of that framebuffer */
    uint64_t pixels;       /* touched there */
    bool has_other_passes;
    char *marks; /* for each pixel of the shrunk picture, top row first: a base64 digit, which is
                    how many 63rds of it are touched, rounded up */
    struct fips_thumbnail *background; /* NULL if the framebuffer's colours cannot be read */
};

/* What a trial's two shaders drew. Valid when zeroed. */
struct fips_comparison {
    uint64_t pixels, differing_pixels, max_difference;
    uint64_t shown_differing_pixels; /* in the colour buffer that the images are of */
    struct fips_thumbnail *before, *after, *difference;
};

/* The size that a framebuffer is shrunk to. */
struct fips_size fips_picture_size(struct fips_size size);

/* From a flag for each pixel, bottom row first. NULL when out of memory. */
char *fips_picture_shrink_marks(const uint8_t *touched, struct fips_size size);

/* Appends its members to an open record. */
void fips_picture_write(const struct fips_picture *picture, struct fips_text *out);

void fips_picture_free(struct fips_picture *picture);

/* Needs all three images. */
void fips_comparison_write(const struct fips_comparison *comparison, struct fips_text *out);

void fips_comparison_free_images(struct fips_comparison *comparison);
