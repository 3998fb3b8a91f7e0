#include "sinks/experiments/picture.h"

#include <stdlib.h>
#include <string.h>

#include "sinks/writer.h"

enum {
    MAX_SIDE = 320,
    FULL_MARK = 63
};

struct fips_size fips_picture_size(struct fips_size size)
{
    return fips_thumbnail_size(size, (FIPS_MAX(size.width, size.height) - 1) / MAX_SIDE + 1);
}

/* For each pixel of the shrunk picture, top row first: a base64 digit, which is how many 63rds of
 * it are touched, rounded up. NULL when out of memory. */
static char *shrink_marks(const uint8_t *touched, struct fips_size size)
{
    struct fips_size shrunk = fips_picture_size(size);
    char *marks = calloc((size_t)shrunk.width * shrunk.height + 1, 1), *next = marks;
    for (uint32_t y = shrunk.height; marks && y-- > 0;) {
        uint32_t bottom = y * size.height / shrunk.height,
                 top = (y + 1) * size.height / shrunk.height;
        for (uint32_t x = 0; x < shrunk.width; x++) {
            uint32_t left = x * size.width / shrunk.width,
                     right = (x + 1) * size.width / shrunk.width;
            uint32_t count = 0, all = FIPS_MAX((top - bottom) * (right - left), 1);
            for (size_t row = bottom; row < top; row++)
                for (size_t column = left; column < right; column++)
                    count += touched[row * size.width + column];
            *next++ = fips_base64_digits[(count * FULL_MARK + all - 1) / all];
        }
    }
    return marks;
}

static void write_image(struct fips_text *out, const char *key, const struct fips_thumbnail *image)
{
    fips_write_key(out, key);
    fips_text_add(out, "\"");
    fips_thumbnail_encode(image, out);
    fips_text_add(out, "\"");
}

void fips_picture_write(const struct fips_pixel_sets *touched, struct fips_text *out)
{
    struct fips_pixel_totals totals = fips_pixel_sets_total(touched);
    const struct fips_pixel_set *set = totals.largest;
    char *marks = set ? shrink_marks(set->flags, set->size) : NULL;
    if (!marks)
        return;
    struct fips_size shrunk = fips_picture_size(set->size);
    fips_write_integer(out, "pass", set->pass);
    fips_write_flag(out, "has_other_passes", totals.count > set->count);
    fips_write_integer(out, "pixels", set->count);
    fips_write_integer(out, "target_width", set->size.width);
    fips_write_integer(out, "target_height", set->size.height);
    fips_write_integer(out, "width", shrunk.width);
    fips_write_integer(out, "height", shrunk.height);
    fips_write_string(out, "marks", marks);
    if (set->background)
        write_image(out, "rgb", set->background);
    free(marks);
}

static void paint_over(struct fips_thumbnail *image, const struct fips_thumbnail *more)
{
    if (!image || !more || !fips_size_equal(image->size, more->size))
        return;
    for (size_t i = 0; i < (size_t)image->size.width * image->size.height * 3; i += 3)
        if (more->rgb[i] | more->rgb[i + 1] | more->rgb[i + 2])
            memcpy(&image->rgb[i], &more->rgb[i], 3);
}

void fips_comparison_merge(struct fips_comparison *sum, struct fips_comparison *more)
{
    if (more->max_difference > sum->max_difference) {
        sum->max_difference = more->max_difference;
        sum->max_is_integer = more->max_is_integer;
    }
    sum->differing_outputs |= more->differing_outputs;
    sum->not_compared |= more->not_compared;
    sum->compared_values += more->compared_values;
    sum->differing_values += more->differing_values;
    if (sum->before && more->shown_output == sum->shown_output) {
        paint_over(sum->before, more->before);
        paint_over(sum->after, more->after);
        paint_over(sum->difference, more->difference);
        sum->shown_differing_pixels += more->shown_differing_pixels;
        return;
    }
    if (sum->before && more->shown_differing_pixels <= sum->shown_differing_pixels)
        return;
    sum->shown_output = more->shown_output;
    fips_comparison_free_images(sum);
    sum->shown_differing_pixels = more->shown_differing_pixels;
    sum->before = more->before;
    sum->after = more->after;
    sum->difference = more->difference;
    more->before = more->after = more->difference = NULL;
}

void fips_comparison_write(const struct fips_comparison *comparison, struct fips_text *out)
{
    fips_write_integer(out, "width", comparison->before->size.width);
    fips_write_integer(out, "height", comparison->before->size.height);
    write_image(out, "before", comparison->before);
    write_image(out, "after", comparison->after);
    write_image(out, "difference", comparison->difference);
}

void fips_comparison_free_images(struct fips_comparison *comparison)
{
    free(comparison->before);
    free(comparison->after);
    free(comparison->difference);
    comparison->before = comparison->after = comparison->difference = NULL;
}
