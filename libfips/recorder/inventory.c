#include "recorder/inventory.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"

/* "In every frame" means in half of a short run's frames in a row, within these bounds. */
enum {
    LEAST_STREAK = 3,
    SURE_STREAK = 100
};
static const uint64_t longest_gap_ns = 2 * FIPS_SECOND;

#define LOAD(atomic) atomic_load_explicit(&(atomic), memory_order_relaxed)
#define STORE(atomic, value) atomic_store_explicit(&(atomic), value, memory_order_relaxed)

void fips_inventory_change(struct fips_inventory *inventory, struct fips_item *item,
                           const struct fips_item_facts *facts)
{
    inventory->made[facts->type] += facts->bytes && !item->link;
    inventory->deleted[item->facts.type] += !facts->bytes && item->link;
    item->facts = *facts;
    if (facts->bytes && !item->link) {
        if ((item->next = inventory->first))
            item->next->link = &item->next;
        item->link = &inventory->first;
        inventory->first = item;
    } else if (!facts->bytes && item->link) {
        if ((*item->link = item->next))
            item->next->link = item->link;
        item->link = NULL;
    }
}

void fips_item_count_upload(struct fips_item *item, uint64_t frame_number, uint64_t bytes)
{
    uint32_t frame = (uint32_t)frame_number;
    /* Numbers begin again when the frames so far turn out to be loading. */
    if (frame < item->last_upload_frame) {
        item->streak = 0;
        STORE(item->upload_frames, 0);
        STORE(item->longest_streak, 0);
        STORE(item->upload_bytes, 0);
    }
    if (!item->streak || frame != item->last_upload_frame) {
        item->streak = frame == item->last_upload_frame + 1 ? item->streak + 1 : 1;
        item->last_upload_frame = frame;
        STORE(item->upload_frames, LOAD(item->upload_frames) + 1);
        STORE(item->longest_streak, FIPS_MAX(LOAD(item->longest_streak), item->streak));
    }
    STORE(item->upload_bytes, LOAD(item->upload_bytes) + bytes);
}

/* A list takes a walk over all objects, so lists grow rarer as the run goes on. */
FIPS_EACH_FRAME bool fips_inventory_count_frame(struct fips_inventory *inventory,
                                                uint64_t live_bytes, uint64_t now_ns)
{
    uint64_t frames = ++inventory->frames, most = inventory->listed_bytes;
    if (!live_bytes ||
        (frames - inventory->listed_at_frames <= frames / 8 &&
         now_ns - inventory->listed_at_ns < longest_gap_ns && live_bytes <= most + most / 16))
        return false;
    inventory->listed_at_frames = frames;
    inventory->listed_at_ns = now_ns;
    inventory->listed_bytes = FIPS_MAX(most, live_bytes);
    return true;
}

struct entry {
    const struct fips_item *item;
    uint64_t weight, upload_frames, upload_bytes;
    uint32_t name, count;
    bool is_streamed;
};

struct ranking {
    size_t count;
    struct entry entries[FIPS_MAX_OBJECTS];
};

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* Heaviest first. 0 for look-alikes, which share an entry. */
static int compare(const struct entry *left, const struct entry *right)
{
    const struct fips_item_facts *a = &left->item->facts, *b = &right->item->facts;
    int order;
    if ((order = compare_numbers(right->weight, left->weight)) ||
        (order = right->is_streamed - left->is_streamed) ||
        (order = compare_numbers(a->type, b->type)) ||
        (order = compare_numbers(a->class, b->class)) ||
        (order = strcmp(a->label ? a->label : "", b->label ? b->label : "")) ||
        (order = strcmp(a->shape, b->shape)) || !left->is_streamed)
        return order;
    order = compare_numbers(a->name, b->name);
    return order ? order : compare_numbers((uintptr_t)a, (uintptr_t)b);
}

static void rank(struct ranking *ranking, const struct entry *entry, size_t most)
{
    size_t at = ranking->count;
    int order = -1;
    while (at && (order = compare(entry, &ranking->entries[at - 1])) < 0)
        at--;
    if (!order) {
        struct entry *same = &ranking->entries[at - 1];
        same->count += same->item != entry->item;
        same->name = FIPS_MIN(same->name, entry->name);
        same->upload_frames = FIPS_MAX(same->upload_frames, entry->upload_frames);
        same->upload_bytes = FIPS_MAX(same->upload_bytes, entry->upload_bytes);
    } else if (at < most) {
        ranking->count += ranking->count < most;
        memmove(ranking->entries + at + 1, ranking->entries + at,
                (ranking->count - at - 1) * sizeof *entry);
        ranking->entries[at] = *entry;
    }
}

static void copy_out(struct fips_object *object, const struct entry *entry)
{
    const struct fips_item_facts *facts = &entry->item->facts;
    *object = (struct fips_object){.bytes = facts->bytes,
                                   .upload_frames = entry->upload_frames,
                                   .upload_bytes = entry->upload_bytes,
                                   .type = facts->type,
                                   .class = facts->class,
                                   .name = entry->name,
                                   .count = entry->count,
                                   .is_streamed = entry->is_streamed};
    snprintf(object->label, sizeof object->label, "%s", facts->label ? facts->label : "");
    memcpy(object->shape, facts->shape, sizeof object->shape);
}

void fips_inventory_list(const struct fips_inventory *inventory, struct fips_objects *objects)
{
    uint64_t streak = FIPS_MAX(FIPS_MIN(inventory->frames / 2, SURE_STREAK), LEAST_STREAK);
    struct ranking largest = {0}, streamed = {0};
    objects->live_bytes = 0;
    memcpy(objects->made, inventory->made, sizeof objects->made);
    memcpy(objects->deleted, inventory->deleted, sizeof objects->deleted);
    for (struct fips_item *item = inventory->first; item; item = item->next) {
        struct entry entry = {.item = item,
                              .weight = item->facts.bytes,
                              .upload_frames = LOAD(item->upload_frames),
                              .upload_bytes = LOAD(item->upload_bytes),
                              .name = item->facts.name,
                              .count = 1,
                              .is_streamed = LOAD(item->longest_streak) >= streak};
        objects->live_bytes += item->facts.bytes;
        rank(&largest, &entry, FIPS_OBJECTS_RANKED);
        entry.weight = entry.upload_bytes;
        if (entry.is_streamed)
            rank(&streamed, &entry, FIPS_OBJECTS_RANKED);
    }
    for (struct entry *it = streamed.entries; it < streamed.entries + streamed.count; it++) {
        it->weight = it->item->facts.bytes;
        rank(&largest, it, FIPS_MAX_OBJECTS);
    }
    objects->count = largest.count;
    for (size_t i = 0; i < largest.count; i++)
        copy_out(&objects->all[i], &largest.entries[i]);
}
