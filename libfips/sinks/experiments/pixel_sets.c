#include "sinks/experiments/pixel_sets.h"

#include <stdlib.h>

#include "base/util.h"

static size_t area(struct fips_size size)
{
    return (size_t)size.width * size.height;
}

static void add_all(struct fips_pixel_set *set, const struct fips_pixel_set *more)
{
    for (size_t y = 0; y < more->size.height; y++)
        for (size_t x = 0; x < more->size.width; x++)
            if (more->flags[y * more->size.width + x])
                fips_pixel_set_add(set, x, y);
}

static void free_members(struct fips_pixel_set *set)
{
    fips_pages_destroy(set->flags, area(set->size));
    free(set->background);
}

struct fips_pixel_set *fips_pixel_set_for(struct fips_pixel_sets *sets, uint64_t image,
                                          struct fips_size size)
{
    struct fips_pixel_set *set = fips_map_object(&sets->by_image, image, sizeof *set);
    if (!set || (size.width <= set->size.width && size.height <= set->size.height))
        return set;
    /* An image whose size is unknown is taken to end with each draw's viewport. */
    struct fips_pixel_set larger = {
        {FIPS_MAX(size.width, set->size.width), FIPS_MAX(size.height, set->size.height)},
        .pass = set->pass};
    if (!(larger.flags = fips_pages_create(area(larger.size))))
        return NULL;
    add_all(&larger, set);
    free_members(set);
    *set = larger;
    return set;
}

bool fips_pixel_sets_merge(struct fips_pixel_sets *sum, struct fips_pixel_sets *more)
{
    if (!sum->by_image.count) {
        struct fips_pixel_sets empty = *sum;
        *sum = *more;
        *more = empty;
    }
    for (size_t i = 0; i < more->by_image.capacity; i++) {
        struct fips_pixel_set *own = (void *)more->by_image.entries[i].value;
        if (!own)
            continue;
        struct fips_pixel_set *set =
            fips_pixel_set_for(sum, more->by_image.entries[i].key, own->size);
        if (!set)
            return false;
        add_all(set, own);
        set->pass = own->pass;
        if (!set->background && fips_size_equal(set->size, own->size)) {
            set->background = own->background;
            own->background = NULL;
        }
    }
    return true;
}

struct fips_pixel_totals fips_pixel_sets_total(const struct fips_pixel_sets *sets)
{
    struct fips_pixel_totals totals = {0};
    for (size_t i = 0; i < sets->by_image.capacity; i++) {
        const struct fips_pixel_set *set = (void *)sets->by_image.entries[i].value;
        if (!set || !set->flags)
            continue;
        totals.count += set->count;
        totals.area += area(set->size);
        if (!totals.largest || set->count > totals.largest->count)
            totals.largest = set;
    }
    return totals;
}

static void destroy(void *set)
{
    free_members(set);
    free(set);
}

void fips_pixel_sets_free(struct fips_pixel_sets *sets)
{
    fips_map_clear(&sets->by_image, destroy);
}
