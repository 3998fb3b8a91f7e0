#include "sinks/experiments/picture.h"

#include <stdlib.h>

#include "sinks/writer.h"

enum {
    MAX_SIDE = 320,
    FULL_MARK = 63
};

struct fips_size fips_picture_size(struct fips_size size)
{
    return fips_thumbnail_size(size, (FIPS_MAX(size.width, size.height) - 1) / MAX_SIDE + 1);
}

char *fips_picture_shrink_marks(const uint8_t *touched, struct fips_size size)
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

void fips_picture_write(const struct fips_picture *picture, struct fips_text *out)
{
    struct fips_size shrunk = fips_picture_size(picture->size);
    fips_write_integer(out, "pass", picture->pass);
    fips_write_flag(out, "has_other_passes", picture->has_other_passes);
    fips_write_integer(out, "pixels", picture->pixels);
    fips_write_integer(out, "target_width", picture->size.width);
    fips_write_integer(out, "target_height", picture->size.height);
    fips_write_integer(out, "width", shrunk.width);
    fips_write_integer(out, "height", shrunk.height);
    fips_write_string(out, "marks", picture->marks);
    if (picture->background)
        write_image(out, "rgb", picture->background);
}

void fips_picture_free(struct fips_picture *picture)
{
    free(picture->marks);
    free(picture->background);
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
