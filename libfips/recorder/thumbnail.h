/* Small pictures of frames, for --filmstrip. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/text.h"

struct fips_size {
    uint32_t width, height;
};

struct fips_thumbnail {
    struct fips_thumbnail *next;
    uint64_t frame;
    struct fips_size size;
    uint8_t rgb[]; /* top row first */
};

static inline bool fips_size_equal(struct fips_size a, struct fips_size b)
{
    return a.width == b.width && a.height == b.height;
}

/* Shrunk by `scale`, or by more if a capture's record could not hold that. */
struct fips_size fips_thumbnail_size(struct fips_size window, uint32_t scale);

/* Averages RGBA pixels, bottom row first, down to `size`. NULL when out of memory. Free it with
 * free(), or give it to the recorder. */
struct fips_thumbnail *fips_thumbnail_create(struct fips_size size, const uint8_t *rgba,
                                             struct fips_size rgba_size);

extern const char fips_base64_digits[];

/* Appends its pixels in base64. */
void fips_thumbnail_encode(const struct fips_thumbnail *thumbnail, struct fips_text *out);
