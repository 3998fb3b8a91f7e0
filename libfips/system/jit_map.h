/* The names that a JIT compiler lists for perf in /tmp/perf-PID.map: "START SIZE name" on each
 * line, in hexadecimal. Valid when zeroed. No descriptor stays open. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct fips_jit_map {
    struct fips_jit_range *ranges;
    uint32_t count;
    uint32_t bytes_read;
    uint64_t inode;
};

/* Reads what the file has gained, and names the code at that address. False if it is not listed. */
bool fips_jit_map_find(struct fips_jit_map *map, int pid, uintptr_t address, char *name,
                       size_t size);

void fips_jit_map_free(struct fips_jit_map *map);
