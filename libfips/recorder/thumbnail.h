/* Small pictures of frames, and of what passes draw. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/text.h"

struct fips_size {
    uint32_t width, height;
};

/* From the bottom left. */
struct fips_box {
    uint32_t x, y, width, height;
};

static inline struct fips_box fips_box_of(struct fips_size size)
{
    return (struct fips_box){0, 0, size.width, size.height};
}

/* Zeros if they have nothing in common. */
struct fips_box fips_box_intersect(struct fips_box a, struct fips_box b);

static inline bool fips_box_holds(struct fips_box whole, struct fips_box part)
{
    struct fips_box common = fips_box_intersect(whole, part);
    return common.width == part.width && common.height == part.height;
}

struct fips_thumbnail {
    struct fips_thumbnail *next;
    uint64_t frame;
    uint32_t pass, visit; /* as in struct fips_step; the pass is 0 in a picture of the frame */
    const char *values;   /* "depth", "hdr" or "integer" if they were scaled to be seen; or NULL */
    struct fips_size size;
    uint8_t rgb[]; /* top row first */
};

static inline bool fips_size_equal(struct fips_size a, struct fips_size b)
{
    return a.width == b.width && a.height == b.height;
}

/* Shrunk by `scale`, or by more if a capture's record could not hold that. */
struct fips_size fips_thumbnail_size(struct fips_size window, uint32_t scale);

/* Shrinks an image of size `whole` to `size`. `rgba` has the pixels of its `region`, bottom row
 * first, and the rest is black. NULL when out of memory. Free it with free(), or give it to the
 * recorder. */
struct fips_thumbnail *fips_thumbnail_of_region(struct fips_size size, const uint8_t *rgba,
                                                struct fips_size whole, struct fips_box region);

static inline struct fips_thumbnail *
fips_thumbnail_create(struct fips_size size, const uint8_t *rgba, struct fips_size rgba_size)
{
    return fips_thumbnail_of_region(size, rgba, rgba_size, fips_box_of(rgba_size));
}

extern const char fips_base64_digits[];

/* Appends its pixels in base64. */
void fips_thumbnail_encode(const struct fips_thumbnail *thumbnail, struct fips_text *out);
