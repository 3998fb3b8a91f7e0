/* The totals, frame times and hitches of one process's last second or two. */
#pragma once

#include "capture/capture.h"
#include "system/usage.h"

enum {
    RECENT_FRAMES = 1 << 15,
    RECENT_HITCHES = 8
};

struct frame_time {
    float ms, cost_ms;
};

struct history {
    uint64_t frame_count; /* ever added; the last RECENT_FRAMES are kept */
    struct frame_time frames[RECENT_FRAMES];
    size_t hitch_count;
    struct fips_hitch hitches[RECENT_HITCHES]; /* latest first */
    uint64_t mark_frame;
    char mark[256];
    bool has_usage;
    struct fips_usage usage;
};

/* Valid when zeroed, and large. The two windows take turns to restart, so that the older one always
 * covers a second or two. */
struct recent {
    struct history history;
    uint64_t end_ns; /* of the last frame */
    int older;
    struct fips_totals windows[2];
};

void recent_add_frame(struct recent *recent, const struct process *process,
                      const struct fips_frame *frame, const struct fips_hitch *hitch);
void recent_add_record(struct recent *recent, const struct process *process, const char *type,
                       const json_t *record);

/* A copy of a process's figures, which later frames do not change. */
struct snapshot {
    const struct fips_catalog *catalog;
    struct history history;
    struct fips_totals window, whole;
};

struct snapshot *snapshot_take(struct recent *recent, const struct process *process);

/* Accepts NULL. */
void snapshot_destroy(struct snapshot *snapshot);
