/*
 * The whole run of one process, cut into segments as its frames come.
 *
 * A frame that is unlike the current scene opens a lead-in, and further ones a candidate. If they
 * last, they are the next scene; if not, they are merged back. So a scene begins at the exact
 * frame, with no frames held back. Valid when zeroed, with one layout in every process.
 */
#pragma once

#include "model/likeness.h"
#include "model/totals.h"

enum {
    FIPS_PENDING_MARKS = 8,
    FIPS_LEAST_SCENE_FRAMES = 5,
    FIPS_STALLED_FACTOR = 3 /* frames whose mean is this many usual ones are mostly stalls */
};

struct fips_run {
    struct fips_catalog catalog;
    struct fips_totals totals;
    uint32_t scene, lead_in, candidate; /* 1 + the segment, or 0 */
    uint32_t mark_count;
    uint64_t false_starts; /* since a scene last proved steady */
    uint64_t segments_opened, scenes_begun;
    uint64_t last_end; /* enum fips_frame_end */
    struct fips_pending_mark {
        uint64_t frame;
        char text[FIPS_MARK_BYTES];
    } marks[FIPS_PENDING_MARKS];
    struct fips_presences presences;
};

/* Every cell's row must be in the catalog. */
void fips_run_add(struct fips_run *run, const struct fips_frame *frame);

/* Begins a scene at that frame, which is yet to be added. */
void fips_run_mark(struct fips_run *run, uint64_t frame, const char *text);

/* See fips_totals_merge_startup. */
void fips_run_merge_startup(struct fips_run *run, bool keep);

/* Whether that many frames and that much time can be a scene, and not just a hitch. */
bool fips_lasts_as_scene(uint64_t frames, uint64_t ns);
