#include "report/html/thumbnails.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "report/moments.h"

enum {
    MAX_RECORD_PIXELS = 512 * 512,
    /* Room for the largest at both ends of the run and at every hitch. */
    MAX_PAGE_PIXELS = (2 + FIPS_LISTED_HITCHES) * MAX_RECORD_PIXELS
};

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void thumbnails_init(struct thumbnails *thumbnails, const struct fips_summary *summary)
{
    *thumbnails = (struct thumbnails){.first_frame = summary->sums.first_number,
                                      .last_frame = summary->sums.last_number,
                                      .hitch_count = summary->hitch_count};
    for (size_t i = 0; i < summary->hitch_count; i++)
        thumbnails->hitches[i] = summary->hitches[i].worst.frame;
}

void thumbnails_free(struct thumbnails *thumbnails)
{
    for (size_t i = 0; i < thumbnails->count; i++)
        json_decref(thumbnails->kept[i].rgb);
}

static size_t first_from(const struct thumbnails *thumbnails, uint64_t frame)
{
    size_t low = 0;
    for (size_t high = thumbnails->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (thumbnails->kept[middle].frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t nearest(const struct thumbnails *thumbnails, uint64_t frame)
{
    const struct thumbnail *kept = thumbnails->kept;
    size_t at = first_from(thumbnails, frame);
    return at == thumbnails->count || (at && frame - kept[at - 1].frame <= kept[at].frame - frame)
               ? at - 1
               : at;
}

/* Drops the one that leaves the smallest gap. */
static void thin_out(struct thumbnails *thumbnails)
{
    struct thumbnail *kept = thumbnails->kept;
    bool shows_hitch[MAX_THUMBNAILS + 1] = {0};
    for (size_t i = 0; i < thumbnails->hitch_count; i++)
        shows_hitch[nearest(thumbnails, thumbnails->hitches[i])] = true;
    size_t victim = 0;
    uint64_t least_gap = UINT64_MAX;
    for (size_t i = 1; i + 1 < thumbnails->count; i++) {
        uint64_t gap = kept[i + 1].frame - kept[i - 1].frame;
        if (!shows_hitch[i] && gap < least_gap) {
            least_gap = gap;
            victim = i;
        }
    }
    thumbnails->pixels -= kept[victim].width * kept[victim].height;
    json_decref(kept[victim].rgb);
    memmove(kept + victim, kept + victim + 1, (--thumbnails->count - victim) * sizeof *kept);
}

static bool read_record(const json_t *record, struct thumbnail *thumbnail)
{
    thumbnail->rgb = json_object_get(record, "rgb");
    size_t length = json_string_length(thumbnail->rgb);
    return moment_integer(record, "frame", &thumbnail->frame) &&
           moment_integer(record, "width", &thumbnail->width) &&
           moment_integer(record, "height", &thumbnail->height) && length &&
           thumbnail->width <= MAX_RECORD_PIXELS && thumbnail->height <= MAX_RECORD_PIXELS &&
           thumbnail->width * thumbnail->height <= MAX_RECORD_PIXELS &&
           length == thumbnail->width * thumbnail->height * 4 &&
           strspn(json_string_value(thumbnail->rgb), digits) == length;
}

bool thumbnails_add(struct thumbnails *thumbnails, const json_t *record)
{
    struct thumbnail thumbnail, *kept = thumbnails->kept;
    if (!read_record(record, &thumbnail))
        return false;
    size_t at = first_from(thumbnails, thumbnail.frame);
    if (thumbnail.frame < thumbnails->first_frame || thumbnail.frame > thumbnails->last_frame ||
        (at < thumbnails->count && kept[at].frame == thumbnail.frame))
        return true;
    memmove(kept + at + 1, kept + at, (thumbnails->count++ - at) * sizeof *kept);
    kept[at] = thumbnail;
    json_incref(thumbnail.rgb);
    thumbnails->seen++;
    thumbnails->pixels += thumbnail.width * thumbnail.height;
    while (thumbnails->count > MAX_THUMBNAILS || thumbnails->pixels > MAX_PAGE_PIXELS)
        thin_out(thumbnails);
    return true;
}

/* Four digits are one pixel. */
static uint8_t *decode_pixels(const struct thumbnail *thumbnail)
{
    size_t pixels = thumbnail->width * thumbnail->height;
    const char *text = json_string_value(thumbnail->rgb);
    uint8_t *rgb = must(malloc(pixels * 3));
    for (uint8_t *pixel = rgb; pixel < rgb + pixels * 3; pixel += 3) {
        uint32_t bits = 0;
        for (int i = 0; i < 4; i++)
            bits = bits << 6 | (uint32_t)(strchr(digits, *text++) - digits);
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

static json_t *encode_png(const struct thumbnail *thumbnail)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)thumbnail->width,
                       .height = (png_uint_32)thumbnail->height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *rgb = decode_pixels(thumbnail), *png = must(malloc(size));
    must_succeed(png_image_write_to_memory(&image, png, &size, false, rgb, 0, NULL));
    json_t *text = encode_base64(png, size);
    free(png);
    free(rgb);
    return text;
}

json_t *thumbnails_describe(const struct thumbnails *thumbnails)
{
    json_t *shown = json_array();
    for (const struct thumbnail *kept = thumbnails->kept;
         kept < thumbnails->kept + thumbnails->count; kept++)
        json_array_append_new(shown, json_pack("{sf si si so}", "frame", (double)kept->frame,
                                               "width", (int)kept->width, "height",
                                               (int)kept->height, "png", encode_png(kept)));
    return json_pack("{so sf}", "shown", shown, "count", (double)thumbnails->seen);
}
