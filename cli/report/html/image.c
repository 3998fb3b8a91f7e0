#include "report/html/image.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "report/moments.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool image_read_size(const json_t *record, uint64_t *width, uint64_t *height)
{
    return moment_integer(record, "width", width) && moment_integer(record, "height", height) &&
           *width && *height && *width <= MAX_IMAGE_PIXELS && *height <= MAX_IMAGE_PIXELS &&
           *width * *height <= MAX_IMAGE_PIXELS;
}

bool image_has_digits(const json_t *string, size_t count)
{
    return json_is_string(string) && json_string_length(string) == count &&
           strspn(json_string_value(string), digits) == count;
}

unsigned image_digit_value(char digit)
{
    return (unsigned)(strchr(digits, digit) - digits);
}

uint8_t *image_decode(const json_t *string)
{
    size_t pixels = json_string_length(string) / 4;
    const char *text = json_string_value(string);
    uint8_t *rgb = must(calloc(pixels + 1, 3));
    for (uint8_t *pixel = rgb; pixel < rgb + pixels * 3; pixel += 3) {
        uint32_t bits = 0;
        for (int i = 0; i < 4; i++)
            bits = bits << 6 | image_digit_value(*text++);
        for (int i = 0; i < 3; i++)
            pixel[i] = (uint8_t)(bits >> (16 - 8 * i));
    }
    return rgb;
}

static json_t *encode_base64(const uint8_t *bytes, size_t size)
{
    char *text = must(malloc(size / 3 * 4 + 4)), *end = text;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = at; i < at + 3; i++)
            bits = bits << 8 | (i < size ? bytes[i] : 0);
        for (size_t i = 0; i < 4; i++)
            *end++ = at + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
    json_t *string = json_stringn_nocheck(text, (size_t)(end - text));
    free(text);
    return string;
}

json_t *image_encode_png(const uint8_t *rgb, uint64_t width, uint64_t height)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *png = must(malloc(size));
    must_succeed(png_image_write_to_memory(&image, png, &size, false, rgb, 0, NULL));
    json_t *text = encode_base64(png, size);
    free(png);
    return text;
}
