/* What code each process has where, as the kernel's events tell. */
#pragma once

#include "sampling/code.h"
#include "sampling/events.h"
#include "system/jit_map.h"

struct space {
    uint32_t pid;
    bool is_32_bit; /* as its last sample was */
    bool is_kept;   /* past the exit of its first thread, which others may outlive */
    struct mapping {
        uint64_t start, size, offset;
        struct code_file *file; /* NULL for code that was made at run time */
    } * mappings;               /* later ones lie over earlier ones */
    size_t mapping_count;
    struct fips_map points; /* address -> struct code_point, for code in files */
    struct fips_jit_map jit_map;
    struct fips_map made_code; /* address and caller -> struct code_function */
    uint64_t made_code_ns;     /* when that was emptied */
    uint64_t losses;           /* those of `spaces` that it has made up for */
};

/* Zeroed, it is empty. */
struct spaces {
    struct fips_map by_pid;
    struct code_files files;
    struct fips_map made_functions; /* hash of its name -> struct code_function */
    uint64_t losses;                /* times that the kernel has dropped events */
};

void spaces_follow(struct spaces *spaces, const struct event *event);
void spaces_free(struct spaces *spaces);

/* NULL if no event has told of it. */
struct space *spaces_find(const struct spaces *spaces, uint32_t pid);

/* Lost events may have told of mappings, so after a loss this reads them from /proc. */
void spaces_catch_up(struct spaces *spaces, struct space *space);

/* NULL if no code is there. Code that is in no file has no function yet, and no rule. */
const struct code_point *space_point_at(struct space *space, uint64_t address);

/* For such code: its name in /tmp/perf-PID.map, or else one that tells which library has made it.
 * `caller` may be NULL. */
struct code_function *spaces_name_made_code(struct spaces *spaces, struct space *space,
                                            uint64_t address, const struct code_function *caller);
