/* A capture read back into the same totals that libfips keeps while it runs. */
#pragma once

#include <stdio.h>

#include "base/map.h"
#include "profile/summary.h"

enum {
    MAX_CAPTURE_PROCESSES = 4096
};

struct capture {
    struct fips_run **runs; /* one per process, in order of appearance */
    size_t run_count;
    struct fips_map streams; /* stream id -> its latest run */
};

/* False after a complaint that names `name`. Damaged lines are skipped with a warning. */
bool capture_read(struct capture *capture, FILE *file, const char *name);
bool capture_load(struct capture *capture, const char *path);
void capture_free(struct capture *capture);

/* The processes that have frames. Free the result with free(). */
struct fips_source *capture_sources(const struct capture *capture, size_t *count);
