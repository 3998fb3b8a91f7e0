#include "gl/measure/filmstrip/thumbnail.h"

#include <stdlib.h>
#include <unistd.h>

#include "preload/process.h"
#include "recorder/recorder.h"
#include "runtime/messages.h"
#include "sinks/writer.h"

enum {
    MAX_PIXELS = 512 * 512
};

/* A fold record voids the thumbnails before it, and is written only when its frame's GPU times have
 * come. Until then thumbnails are held back. The process lock guards all this. */
static bool has_frames;
static struct fips_thumbnail *held;

static atomic_bool any_written;
static const char *_Atomic why_none;
static _Atomic pid_t missing_pid;

struct fips_size fips_thumbnail_size(struct fips_size window)
{
    for (uint32_t scale = (uint32_t)fips_settings.filmstrip_scale;; scale++) {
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

/* In base64 a pixel is four digits, so there is never padding. */
static void write_pixels(const struct fips_thumbnail *thumbnail)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *end =
        thumbnail->rgb + (size_t)thumbnail->size.width * thumbnail->size.height * 3;
    for (const uint8_t *rgb = thumbnail->rgb; rgb < end;) {
        char chunk[1024];
        size_t length = 0;
        for (; rgb < end && length < sizeof chunk; rgb += 3)
            for (int shift = 18; shift >= 0; shift -= 6)
                chunk[length++] = digits[(rgb[0] << 16 | rgb[1] << 8 | rgb[2]) >> shift & 63];
        fips_text_bytes(&fips_written, chunk, length);
    }
}

static void write_record(const struct fips_thumbnail *thumbnail)
{
    if (!fips_write_begin("thumbnail"))
        return;
    fips_write_integer("frame", thumbnail->frame);
    fips_write_integer("width", thumbnail->size.width);
    fips_write_integer("height", thumbnail->size.height);
    fips_write_key("rgb");
    fips_text_add(&fips_written, "\"");
    write_pixels(thumbnail);
    fips_text_add(&fips_written, "\"");
    fips_write_end();
    fips_writer_flush();
}

static void release_held(bool write)
{
    for (struct fips_thumbnail *first; (first = held); free(first)) {
        held = first->next;
        if (write)
            write_record(first);
    }
}

void fips_thumbnail_write(struct fips_thumbnail *thumbnail, uint64_t frame)
{
    if (!thumbnail)
        return;
    thumbnail->frame = frame;
    any_written = true;
    fips_recorder_lock(fips_the_recorder);
    struct fips_thumbnail **last = &held;
    while (*last)
        last = &(*last)->next;
    *last = thumbnail;
    fips_recorder_unlock(fips_the_recorder);
    fips_thumbnails_flush();
}

void fips_thumbnails_follow(uint64_t ended_frame)
{
    fips_recorder_lock(fips_the_recorder);
    if (ended_frame == 0 && has_frames) {
        release_held(false);

        any_written = false;
    }
    has_frames = true;
    fips_recorder_unlock(fips_the_recorder);
}

bool fips_thumbnails_flush(void)
{
    fips_recorder_lock(fips_the_recorder);
    if (!fips_recorder_state(fips_the_recorder).merge_is_pending)
        release_held(true);
    bool is_done = !held;
    fips_recorder_unlock(fips_the_recorder);
    return is_done;
}

void fips_thumbnail_missed(const char *reason)
{
    why_none = reason;
    if (!missing_pid)
        missing_pid = getpid();
}

/* Not sooner, because a program that has not swapped yet may only be loading. */
__attribute__((destructor)) static void explain_absence(void)
{
    if (why_none && !any_written && missing_pid == getpid())
        fips_warn("--filmstrip kept no thumbnails: %s", why_none);
}
