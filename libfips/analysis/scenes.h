/* The scenes of a run: stretches that differ in what they draw. Made from its segments (run.h). */
#pragma once

#include "analysis/totals.h"

struct fips_scene {
    uint64_t segments;   /* a bit for each */
    uint64_t start, end; /* frames start <= number < end */
    uint64_t frames, duration_ns;
    const char *mark; /* "" unless `fips ctl mark` began it; not yet printable */
    bool is_loading;
};

struct fips_scenes {
    struct fips_scene all[FIPS_MAX_SEGMENTS]; /* in order; never none */
    size_t count;
    size_t main; /* the steady one with the most time */
};

void fips_scenes_find(struct fips_scenes *scenes, const struct fips_totals *totals);
