#include "gl/measure/experiments/comparing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_SHOWN = 64, /* in the image of the difference, so that the smallest is seen */
    MOST_FLOAT_DIFFERENCE = 1000000000,
    READING_BYTES = 2 * FIPS_MOST_PIXEL_BYTES + 4 /* for each pixel */
};

/* One output of both framebuffers. */
struct reading {
    const struct fips_draw_target *target;
    size_t count; /* of pixels in its region */
    struct fips_pixel_layout layout;
    uint8_t *sides[2];
    uint32_t *differences;
};

static uint32_t difference_at(const struct reading *reading, size_t pixel)
{
    const struct fips_pixel_layout *layout = &reading->layout;
    const uint8_t *first = reading->sides[0] + layout->bytes * pixel,
                  *second = reading->sides[1] + layout->bytes * pixel;
    if (memcmp(first, second, layout->bytes) == 0)
        return 0;
    if (layout->type == GL_UNSIGNED_BYTE) {
        int most_byte = 0;
        for (size_t channel = 0; channel < layout->bytes; channel++)
            most_byte = FIPS_MAX(most_byte, layout->channels >> channel & 1
                                                ? abs(first[channel] - second[channel])
                                                : 0);
        return (uint32_t)most_byte;
    }
    double most = 0;
    for (size_t channel = 0; channel < 4; channel++) {
        if (!(layout->channels >> channel & 1))
            continue;
        double before = fips_pixel_value(layout, first, channel),
               after = fips_pixel_value(layout, second, channel);
        most = FIPS_MAX(most, isnan(before) != isnan(after) ? UINT8_MAX
                              : isnan(before - after)       ? 0
                                                            : fabs(before - after));
    }
    most = layout->is_integer ? most : FIPS_MIN(most, MOST_FLOAT_DIFFERENCE);
    /* 0 is only for the very same value. */
    return most > 0 ? (uint32_t)FIPS_MAX(most + 0.5, 1) : 0;
}

static struct fips_thumbnail *shrink(const struct reading *reading, const uint8_t *rgba)
{
    const struct fips_draw_target *target = reading->target;
    return fips_thumbnail_of_region(fips_picture_size(target->size), rgba, target->size,
                                    target->region);
}

/* Depth and stencil become grey. `rgba` is for scratch. */
static struct fips_thumbnail *shrink_side(const struct reading *reading, size_t side, uint8_t *rgba)
{
    const struct fips_pixel_layout *layout = &reading->layout;
    bool is_grey = layout->format == GL_DEPTH_COMPONENT || layout->format == GL_STENCIL_INDEX,
         is_rgba = !is_grey && layout->type == GL_UNSIGNED_BYTE;
    for (size_t i = 0; !is_rgba && i < reading->count; i++) {
        for (size_t channel = 0; channel < 3; channel++) {
            double value = fips_pixel_value(layout, reading->sides[side] + layout->bytes * i,
                                            is_grey ? 0 : channel);
            rgba[4 * i + channel] = value > 0 ? (uint8_t)FIPS_MIN(value + 0.5, UINT8_MAX) : 0;
        }
    }
    return shrink(reading, is_rgba ? reading->sides[side] : rgba);
}

/* Overwrites the differences. */
static void take_images(struct fips_comparison *comparison, const struct reading *reading,
                        uint64_t most)
{
    uint8_t *rgba = (uint8_t *)reading->differences;
    for (size_t i = 0; most && i < reading->count; i++) {
        uint64_t difference = reading->differences[i];
        if (difference)
            memset(rgba + 4 * i, (int)(LEAST_SHOWN + (UINT8_MAX - LEAST_SHOWN) * difference / most),
                   4);
    }
    fips_comparison_free_images(comparison);
    comparison->difference = shrink(reading, rgba);
    comparison->before = shrink_side(reading, 0, rgba);
    comparison->after = shrink_side(reading, 1, rgba);
}

static void add_differences(struct fips_comparison *comparison, struct fips_pixel_set *set,
                            const struct reading *reading, enum fips_output output)
{
    const uint32_t *difference = reading->differences;
    uint64_t differing = 0, most = 0;
    struct fips_box box = reading->target->region;
    for (size_t y = box.y; y < box.y + box.height; y++) {
        for (size_t x = box.x; x < box.x + box.width; x++, difference++) {
            if (!*difference)
                continue;
            fips_pixel_set_add(set, x, y);
            differing++;
            most = FIPS_MAX(most, *difference);
        }
    }
    struct fips_comparison own = {.max_difference = most,
                                  .max_is_integer = reading->layout.is_integer,
                                  .differing_outputs = differing ? 1U << output : 0,
                                  .shown_differing_pixels = differing,
                                  .shown_output = reading->target->image + output};
    bool is_part =
        reading->count < (size_t)reading->target->size.width * reading->target->size.height;
    if (!comparison->before || differing > comparison->shown_differing_pixels ||
        (is_part && own.shown_output == comparison->shown_output))
        take_images(&own, reading, most);
    fips_comparison_merge(comparison, &own);
    fips_comparison_free_images(&own);
}

/* Whether all of it was compared. */
static bool compare_output(struct fips_task_result *result, struct fips_kit *kit,
                           struct fips_sample_programs *programs, const GLuint framebuffers[2],
                           const struct fips_draw_target *target, enum fips_output output,
                           enum fips_output reported, struct reading *reading)
{
    reading->layout = fips_output_layout(target, output);
    struct fips_pixel_set *set = NULL;
    if (!fips_output_read(kit, framebuffers[0], target, output, reading->sides[0]) ||
        !fips_output_read(kit, framebuffers[1], target, output, reading->sides[1]) ||
        !(set = fips_pixel_set_for(&result->pixels, target->image, target->size)))
        return false;
    bool has_samples = target->samples && fips_samples_compare(programs, kit, framebuffers, target,
                                                               output, reading->differences);
    for (size_t i = 0; !has_samples && i < reading->count; i++)
        reading->differences[i] = difference_at(reading, i);
    add_differences(&result->comparison, set, reading, reported);
    return has_samples || !target->samples;
}

/* False when out of memory. */
static bool open_reading(struct reading *reading, const struct fips_draw_target *target)
{
    size_t count = (size_t)target->region.width * target->region.height;
    uint8_t *memory =
        count < SIZE_MAX / READING_BYTES ? fips_pages_create(count * READING_BYTES) : NULL;
    *reading = (struct reading){target, count};
    if (memory) {
        reading->sides[0] = memory;
        reading->sides[1] = memory + count * FIPS_MOST_PIXEL_BYTES;
        reading->differences = (uint32_t *)(reading->sides[1] + count * FIPS_MOST_PIXEL_BYTES);
    }
    return memory;
}

void fips_compare_outputs(struct fips_task_result *result, struct fips_kit *kit,
                          struct fips_sample_programs *programs, const GLuint framebuffers[2],
                          const struct fips_draw_target *target, GLbitfield planes)
{
    struct reading reading;
    bool is_open = open_reading(&reading, target);
    for (enum fips_output output = 0; output < FIPS_OUTPUTS; output++) {
        bool is_written =
            output < FIPS_OUTPUT_DEPTH ? target->colours[output] : planes & fips_output_bit(output);
        if (is_written && !(is_open && compare_output(result, kit, programs, framebuffers, target,
                                                      output, output, &reading)))
            result->comparison.not_compared |= 1U << output;
    }
    fips_pages_destroy(*reading.sides, reading.count * READING_BYTES);
}

bool fips_compare_image(struct fips_task_result *result, struct fips_kit *kit,
                        const GLuint framebuffers[2], const struct fips_draw_target *target)
{
    struct reading reading;
    bool is_whole = open_reading(&reading, target) &&
                    compare_output(result, kit, NULL, framebuffers, target, FIPS_OUTPUT_COLOUR0,
                                   FIPS_OUTPUT_IMAGES, &reading);
    fips_pages_destroy(*reading.sides, reading.count * READING_BYTES);
    return is_whole;
}
