/* Small pictures, and their way into the capture. Any thread may call these, without the lock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "model/vocabulary.h"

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

/* Shrunk by --filmstrip-scale, or by more if a record could not hold that. */
struct fips_size fips_thumbnail_size(struct fips_size window);

/* Averages RGBA pixels, bottom row first, down to `size`. NULL when out of memory. Free it with
 * free(), or write it. */
struct fips_thumbnail *fips_thumbnail_create(struct fips_size size, const uint8_t *rgba,
                                             struct fips_size rgba_size);

/* Takes the thumbnail over. Accepts NULL. */
void fips_thumbnail_write(struct fips_thumbnail *thumbnail, uint64_t frame);

/* Every frame's end must be told, before any thumbnail of that frame is written. */
void fips_thumbnails_follow(uint64_t ended_frame);

/* False while thumbnails are held back, because a fold record has yet to be written. */
bool fips_thumbnails_flush(void);

/* Why a frame got no thumbnail. If the process ends with none at all, the last reason is shown. */
void fips_thumbnail_missed(const char *reason);
