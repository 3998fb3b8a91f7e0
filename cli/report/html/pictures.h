/* The page's pictures: of what the most expensive rows draw, and of trials. */
#pragma once

#include "report/formats.h"

struct pictures {
    const struct fips_catalog *catalog;
    json_t *shown, *comparisons;
    uint64_t pixels;
};

void pictures_init(struct pictures *pictures, const struct fips_catalog *catalog);
void pictures_free(struct pictures *pictures);

/* These are false if the record is damaged. */
bool pictures_add(struct pictures *pictures, const json_t *record);
bool pictures_add_comparison(struct pictures *pictures, const json_t *record);

/* The explained lines of each scene, as they stand under their pictures. */
json_t *pictures_describe_whys(const struct report *report);
