/* The thumbnails that the page has room for: the nearest to each hitch, and others spread evenly.
 */
#pragma once

#include "report/formats.h"

enum {
    MAX_THUMBNAILS = 360
};

struct thumbnails {
    struct thumbnail {
        uint64_t frame, width, height;
        json_t *rgb;
    } kept[MAX_THUMBNAILS + 1]; /* by frame */
    size_t count;
    uint64_t pixels, seen;
    uint64_t first_frame, last_frame, hitches[FIPS_LISTED_HITCHES];
    size_t hitch_count;
};

void thumbnails_init(struct thumbnails *thumbnails, const struct fips_summary *summary);
void thumbnails_free(struct thumbnails *thumbnails);

/* False if the record is damaged. */
bool thumbnails_add(struct thumbnails *thumbnails, const json_t *record);

/* Each as a PNG in base64. */
json_t *thumbnails_describe(const struct thumbnails *thumbnails);
