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

struct fips_thumbnail *fips_thumbnail_create(struct fips_size size, const uint8_t *rgba,
                                             struct fips_size rgba_size)
{
    struct fips_thumbnail *thumbnail =
        calloc(1, sizeof *thumbnail + (size_t)size.width * size.height * 3);
    if (!thumbnail) {
        FIPS_WARN_ONCE("out of memory; a thumbnail is lost");
        return NULL;
    }
    thumbnail->size = size;
    uint8_t *rgb = thumbnail->rgb;
    size_t stride = (size_t)rgba_size.width * 4;
    for (uint32_t y = size.height; y-- > 0;) {
        uint32_t bottom = y * rgba_size.height / size.height;
        uint32_t top = (y + 1) * rgba_size.height / size.height;
        for (uint32_t x = 0, left = 0; x < size.width; x++, rgb += 3) {
            uint32_t right = (x + 1) * rgba_size.width / size.width;
            average(rgba + bottom * stride + (size_t)left * 4, stride,
                    (struct fips_size){right - left, top - bottom}, rgb);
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
