#include "base/map.h"

#include <stdlib.h>

static bool grow(struct fips_map *map)
{
    struct fips_map grown = {.capacity = map->capacity ? map->capacity * 2 : 16,
                             .count = map->count};
    grown.entries = calloc(grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value)
            *fips_map_probe(&grown, map->entries[i].key) = map->entries[i];
    free(map->entries);
    *map = grown;
    return true;
}

bool fips_map_put(struct fips_map *map, uint64_t key, uintptr_t value)
{
    if (map->count * 2 >= map->capacity && !grow(map))
        return false;
    struct fips_map_entry *entry = fips_map_probe(map, key);
    map->count += !entry->value;
    *entry = (struct fips_map_entry){key, value};
    return true;
}

uintptr_t fips_map_remove(struct fips_map *map, uint64_t key)
{
    uintptr_t value = fips_map_get(map, key);
    if (!value)
        return 0;
    /* Later entries move up, so that churn leaves no tombstones behind. */
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(fips_map_probe(map, key) - map->entries);
    for (size_t at = (hole + 1) & mask; map->entries[at].value; at = (at + 1) & mask) {
        size_t home = fips_map_home(map, map->entries[at].key);
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole].value = 0;
    map->count--;
    return value;
}

void *fips_map_object(struct fips_map *map, uint64_t key, size_t size)
{
    void *object = (void *)fips_map_get(map, key);
    if (object)
        return object;
    object = calloc(1, size);
    if (object && fips_map_put(map, key, (uintptr_t)object))
        return object;
    free(object);
    return NULL;
}

void fips_map_clear(struct fips_map *map, void (*release)(void *))
{
    for (size_t i = 0; release && i < map->capacity; i++)
        if (map->entries[i].value)
            release((void *)map->entries[i].value);
    free(map->entries);
    *map = (struct fips_map){0};
}
