/* A hash map from 64-bit keys to nonzero words. A zeroed map is empty. No locking. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct fips_map_entry {
    uint64_t key;
    uintptr_t value; /* 0 marks a free entry */
};

struct fips_map {
    struct fips_map_entry *entries;
    size_t capacity, count;
};

static inline size_t fips_map_home(const struct fips_map *map, uint64_t key)
{
    return (size_t)((key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (map->capacity - 1);
}

/* The key's entry, or the free one where it would go. The map must not be empty. */
static inline struct fips_map_entry *fips_map_probe(const struct fips_map *map, uint64_t key)
{
    size_t at = fips_map_home(map, key);
    while (map->entries[at].value && map->entries[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

/* 0 if absent. */
static inline uintptr_t fips_map_get(const struct fips_map *map, uint64_t key)
{
    return map->count ? fips_map_probe(map, key)->value : 0;
}

/* False when out of memory. */
bool fips_map_put(struct fips_map *map, uint64_t key, uintptr_t value);

/* Returns the value that was there, or 0. */
uintptr_t fips_map_remove(struct fips_map *map, uint64_t key);

/* For maps that own their values: the key's object, made zeroed if absent. NULL without memory. */
void *fips_map_object(struct fips_map *map, uint64_t key, size_t size);

/* Empties the map, handing each value to `release` unless that is NULL. */
void fips_map_clear(struct fips_map *map, void (*release)(void *));
