/* A capture read back into the same totals that libfips keeps while it runs. */
#pragma once

#include <stdio.h>

#include "base/map.h"
#include "profile/summary.h"

enum {
    MAX_CAPTURE_PROCESSES = 4096,
    MAX_KEPT_SOURCE_BYTES = 96 << 20
};

struct process {
    struct fips_memory memory; /* frames carry it only when it changes */
    struct fips_run run;
};

struct source_text {
    bool cut;
    char text[];
};

struct capture {
    struct process **processes; /* in order of appearance */
    size_t process_count;
    struct fips_map streams; /* stream id -> its latest process */
    struct fips_map sources; /* hash -> struct source_text */
    size_t source_bytes;
};

/* False after a complaint that names `name`. Damaged lines are skipped with a warning. */
bool capture_read(struct capture *capture, FILE *file, const char *name);
bool capture_load(struct capture *capture, const char *path);
void capture_free(struct capture *capture);

/* The processes that have frames. Free the result with free(). */
struct fips_source *capture_sources(const struct capture *capture, size_t *count);
