/* Sets of pixels, by the image that they lie in. A frame may draw to an image at several times,
 * through several framebuffers and from several contexts, and each pixel must count once. */
#pragma once

#include "base/map.h"
#include "recorder/thumbnail.h"

struct fips_pixel_set {
    struct fips_size size;
    uint64_t count;
    uint8_t *flags;                    /* a byte for each pixel, bottom row first */
    uint32_t pass;                     /* one that draws to the image */
    struct fips_thumbnail *background; /* its colours, or NULL */
};

/* Valid when zeroed. */
struct fips_pixel_sets {
    struct fips_map by_image;
};

/* The image's set, made or enlarged to hold that size. NULL when out of memory. */
struct fips_pixel_set *fips_pixel_set_for(struct fips_pixel_sets *sets, uint64_t image,
                                          struct fips_size size);

static inline void fips_pixel_set_add(struct fips_pixel_set *set, size_t x, size_t y)
{
    uint8_t *flag = &set->flags[y * set->size.width + x];
    set->count += !*flag;
    *flag = 1;
}

/* Takes the backgrounds from `more`. False when out of memory. */
bool fips_pixel_sets_merge(struct fips_pixel_sets *sum, struct fips_pixel_sets *more);

struct fips_pixel_totals {
    uint64_t count, area;
    const struct fips_pixel_set *largest; /* NULL if there is no set */
};
struct fips_pixel_totals fips_pixel_sets_total(const struct fips_pixel_sets *sets);

void fips_pixel_sets_free(struct fips_pixel_sets *sets);
