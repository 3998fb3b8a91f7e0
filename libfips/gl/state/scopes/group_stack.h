/* The open groups of a context, or the open regions of a thread that has none. */
#pragma once

#include "base/map.h"
#include "recorder/recorder.h"

/* Valid when zeroed. */
struct fips_groups {
    uint32_t innermost;
    uint32_t depth; /* may pass the cap: deeper groups count as the one around them */
    struct fips_open_group {
        uint32_t outer;
        bool is_region;
        uint64_t begun_ns, off_cpu_ns;
    } open[FIPS_MAX_GROUP_DEPTH];
    struct {
        uint64_t at_ns, off_cpu_ns;
        uint32_t tid;
    } reading;             /* the latest of the thread's CPU clock */
    struct fips_map known; /* hash of parent and text -> group */
};

/* A negative length means that the text is terminated. Only a region has a `file`. */
void fips_groups_push(struct fips_groups *groups, struct fips_recorder *recorder, const char *text,
                      int length, const char *file, int line);

/* The group's wall time goes to the frame in which it ends. */
void fips_groups_pop(struct fips_groups *groups, struct fips_recorder *recorder);
