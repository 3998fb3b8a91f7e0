/* Pixels on their way from a capture's records to the page. */
#pragma once

#include "report/formats.h"

enum {
    MAX_IMAGE_PIXELS = 512 * 512
};

/* A record's "width" and "height". False if they are no size of an image. */
bool image_read_size(const json_t *record, uint64_t *width, uint64_t *height);

/* Whether it is a string of just that many base64 digits. */
bool image_has_digits(const json_t *string, size_t count);

/* From 0 to 63. */
unsigned image_digit_value(char digit);

/* From four digits a pixel to three bytes. Free the result with free(). */
uint8_t *image_decode(const json_t *string);

/* In base64. */
json_t *image_encode_png(const uint8_t *rgb, uint64_t width, uint64_t height);
