/* Every live texture, buffer and renderbuffer of the process, from which the largest are listed now
 * and then. Valid when zeroed. All calls but the last need the recorder's lock. */
#pragma once

#include <stdatomic.h>

#include "records/objects.h"
#include "records/vocabulary.h"

struct fips_item_facts {
    uint64_t bytes;
    enum fips_object_type type;
    enum fips_memory_class class;
    uint32_t name;
    char *label; /* may be NULL; must last until the next change */
    char shape[FIPS_SHAPE_BYTES];
};

/* Part of the owner's record of an object. Valid when zeroed. */
struct fips_item {
    struct fips_item *next, **link; /* `link` is NULL unless it is in the inventory */
    struct fips_item_facts facts;
    uint32_t last_upload_frame, streak;
    _Atomic uint32_t upload_frames, longest_streak;
    _Alignas(8) _Atomic uint64_t upload_bytes;
};

struct fips_inventory {
    struct fips_item *first;
    uint64_t frames; /* recorded so far */
    uint64_t made[FIPS_OBJECT_TYPE_COUNT], deleted[FIPS_OBJECT_TYPE_COUNT];
    uint64_t listed_at_frames, listed_at_ns, listed_bytes;
};

/* An item of no bytes leaves the inventory. */
void fips_inventory_change(struct fips_inventory *inventory, struct fips_item *item,
                           const struct fips_item_facts *facts);

/* Call it at the end of each recorded frame. Whether it is time for a new list. */
bool fips_inventory_count_frame(struct fips_inventory *inventory, uint64_t live_bytes,
                                uint64_t now_ns);

void fips_inventory_list(const struct fips_inventory *inventory, struct fips_objects *objects);

/* Needs only the lock of the item's owner. */
void fips_item_count_upload(struct fips_item *item, uint64_t frame, uint64_t bytes);
