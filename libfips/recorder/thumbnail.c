#include "recorder/thumbnail.h"

#include <stdlib.h>

#include "base/util.h"
#include "runtime/messages.h"

enum {
    MAX_PIXELS = 512 * 512
};

struct fips_size fips_thumbnail_size(struct fips_size window, uint32_t scale)
{
    for (;; scale++) {
        struct fips_size size = {FIPS_MAX(window.width / scale, 1),
                                 FIPS_MAX(window.height / scale, 1)};
        if ((uint64_t)size.width * size.height <= MAX_PIXELS)
            return size;
    }
}

static void average(const uint8_t *rgba, size_t stride, struct fips_size box, uint8_t rgb[3])
{
    uint32_t red = 0, green = 0, blue = 0, count = FIPS_MAX(box.width * box.height, 1);
    for (uint32_t y = 0; y < box.height; y++, rgba += stride) {
        for (const uint8_t *pixel = rgba; pixel < rgba + (size_t)box.width * 4; pixel += 4) {
            red += pixel[0];
            green += pixel[1];
            blue += pixel[2];
        }
    }
    rgb[0] = (uint8_t)((red + count / 2) / count);
    rgb[1] = (uint8_t)((green + count / 2) / count);
    rgb[2] = (uint8_t)((blue + count / 2) / count);
}

struct fips_box fips_box_intersect(struct fips_box a, struct fips_box b)
{
    uint64_t left = FIPS_MAX(a.x, b.x),
             right = FIPS_MIN((uint64_t)a.x + a.width, (uint64_t)b.x + b.width);
    uint64_t bottom = FIPS_MAX(a.y, b.y),
             top = FIPS_MIN((uint64_t)a.y + a.height, (uint64_t)b.y + b.height);
    return left < right && bottom < top
               ? (struct fips_box){(uint32_t)left, (uint32_t)bottom, (uint32_t)(right - left),
                                   (uint32_t)(top - bottom)}
               : (struct fips_box){0};
}

struct fips_thumbnail *fips_thumbnail_of_region(struct fips_size size, const uint8_t *rgba,
                                                struct fips_size whole, struct fips_box region)
{
    struct fips_thumbnail *thumbnail =
        calloc(1, sizeof *thumbnail + (size_t)size.width * size.height * 3);
    if (!thumbnail) {
        FIPS_WARN_ONCE("out of memory; a thumbnail is lost");
        return NULL;
    }
    thumbnail->size = size;
    uint8_t *rgb = thumbnail->rgb;
    size_t stride = (size_t)region.width * 4;
    for (uint32_t y = size.height; y-- > 0;) {
        uint32_t bottom = y * whole.height / size.height,
                 top = (y + 1) * whole.height / size.height;
        for (uint32_t x = 0, left = 0; x < size.width; x++, rgb += 3) {
            uint32_t right = (x + 1) * whole.width / size.width;
            struct fips_box box = fips_box_intersect(
                region, (struct fips_box){left, bottom, right - left, top - bottom});
            if (box.width)
                average(rgba + (box.y - region.y) * stride + (size_t)(box.x - region.x) * 4, stride,
                        (struct fips_size){box.width, box.height}, rgb);
            left = right;
        }
    }
    return thumbnail;
}

const char fips_base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* A pixel is four digits, so there is never padding. */
void fips_thumbnail_encode(const struct fips_thumbnail *thumbnail, struct fips_text *out)
{
    const uint8_t *end =
        thumbnail->rgb + (size_t)thumbnail->size.width * thumbnail->size.height * 3;
    for (const uint8_t *rgb = thumbnail->rgb; rgb < end;) {
        char chunk[1024];
        size_t length = 0;
        for (; rgb < end && length < sizeof chunk; rgb += 3)
            for (int shift = 18; shift >= 0; shift -= 6)
                chunk[length++] =
                    fips_base64_digits[(rgb[0] << 16 | rgb[1] << 8 | rgb[2]) >> shift & 63];
        fips_text_bytes(out, chunk, length);
    }
}
