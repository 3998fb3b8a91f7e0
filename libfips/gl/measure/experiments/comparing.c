#include "gl/measure/experiments/comparing.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_SHOWN = 64 /* in the image of the difference, so that the smallest is seen */
};

/* In 255ths. A float buffer's values may lie outside 0 to 1, and so differ by more than 255. */
static double value_at(const void *pixels, GLenum type, size_t at)
{
    return type == GL_FLOAT ? (double)((const float *)pixels)[at] * 255
                            : ((const uint8_t *)pixels)[at];
}

static uint8_t to_byte(double value)
{
    return value > 0 ? (uint8_t)FIPS_MIN(value + 0.5, UINT8_MAX) : 0;
}

static uint64_t difference_at(uint8_t *const pixels[2], GLenum type, size_t pixel, size_t channels)
{
    size_t bytes = type == GL_FLOAT ? 4 * sizeof(float) : 4;
    if (memcmp(pixels[0] + bytes * pixel, pixels[1] + bytes * pixel, bytes) == 0)
        return 0;
    double most = 0;
    for (size_t at = 4 * pixel; at < 4 * pixel + channels; at++) {
        double before = value_at(pixels[0], type, at), after = value_at(pixels[1], type, at);
        most = FIPS_MAX(most, isnan(before) != isnan(after) ? UINT8_MAX
                              : isnan(before - after)       ? 0
                                                            : fabs(before - after));
    }
    /* Rounded up: 0 is only for the very same value. */
    return most > 0 ? (uint64_t)FIPS_MAX(FIPS_MIN(most, 1e9) + 0.5, 1) : 0;
}

/* Overwrites the pixels. */
static struct fips_thumbnail *shrink(uint8_t *pixels, GLenum type, struct fips_size size)
{
    for (size_t at = 0; type == GL_FLOAT && at < 4 * (size_t)size.width * size.height; at++)
        pixels[at] = to_byte(value_at(pixels, type, at));
    return fips_thumbnail_create(fips_picture_size(size), pixels, size);
}

static void compare(struct fips_comparison *comparison, uint8_t *const pixels[3], GLenum type,
                    struct fips_size size, size_t channels)
{
    size_t count = (size_t)size.width * size.height;
    uint64_t differing = 0, most = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t difference = difference_at(pixels, type, i, channels);
        differing += difference != 0;
        most = FIPS_MAX(most, difference);
    }
    comparison->pixels += count;
    comparison->differing_pixels += differing;
    comparison->max_difference = FIPS_MAX(comparison->max_difference, most);
    if (comparison->before && differing <= comparison->shown_differing_pixels)
        return;
    for (size_t i = 0; i < count; i++) {
        uint64_t difference = most ? difference_at(pixels, type, i, channels) : 0;
        memset(pixels[2] + 4 * i,
               difference ? (int)(LEAST_SHOWN + (UINT8_MAX - LEAST_SHOWN) * difference / most) : 0,
               4);
    }
    fips_comparison_free_images(comparison);
    comparison->shown_differing_pixels = differing;
    comparison->before = shrink(pixels[0], type, size);
    comparison->after = shrink(pixels[1], type, size);
    comparison->difference = shrink(pixels[2], GL_UNSIGNED_BYTE, size);
}

void fips_comparison_add(struct fips_comparison *comparison, struct fips_kit *kit,
                         const GLuint framebuffers[2], const struct fips_draw_target *target)
{
    size_t most_bytes = (size_t)target->size.width * target->size.height * 4 * sizeof(float);
    uint8_t *const pixels[] = {fips_pages_create(most_bytes), fips_pages_create(most_bytes),
                               fips_pages_create(most_bytes)};
    for (unsigned i = 0; pixels[0] && pixels[1] && pixels[2] && i < FIPS_MAX_DRAW_BUFFERS; i++) {
        GLenum type = fips_format_is_float(target->colours[i]) ? GL_FLOAT : GL_UNSIGNED_BYTE;
        if (fips_target_read(kit, framebuffers[0], target, i, type, pixels[0]) &&
            fips_target_read(kit, framebuffers[1], target, i, type, pixels[1]))
            compare(comparison, pixels, type, target->size, target->alphas >> i & 1 ? 4 : 3);
    }
    for (size_t i = 0; i < FIPS_COUNT(pixels); i++)
        fips_pages_destroy(pixels[i], most_bytes);
}
