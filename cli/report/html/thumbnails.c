#include "report/html/thumbnails.h"

#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "report/html/image.h"
#include "report/moments.h"

enum {
    /* Room for the largest at both ends of the run and at every hitch. */
    MAX_PAGE_PIXELS = (2 + FIPS_LISTED_HITCHES) * MAX_IMAGE_PIXELS
};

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
    return moment_integer(record, "frame", &thumbnail->frame) &&
           image_read_size(record, &thumbnail->width, &thumbnail->height) &&
           image_has_digits(thumbnail->rgb, thumbnail->width * thumbnail->height * 4);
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

static json_t *encode_png(const struct thumbnail *thumbnail)
{
    uint8_t *rgb = image_decode(thumbnail->rgb);
    json_t *png = image_encode_png(rgb, thumbnail->width, thumbnail->height);
    free(rgb);
    return png;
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
