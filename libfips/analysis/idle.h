/*
 * Takes out of each frame the time in which the program was idle, or stopped.
 *
 * A gap is a sleep in which no thread works. It is no idle time if it keeps the rhythm of the
 * frames around it, as a video's sleep does. Nor is it if it briefly breaks that rhythm: then it is
 * a stall, and stays in its frame. docs/internals/analysis.md has the rules.
 */
#pragma once

#include "analysis/frame_queue.h"
#include "records/catalog.h"

enum {
    FIPS_RHYTHM_FRAMES = 16 /* on each side of a frame */
};

/* Valid when zeroed. */
struct fips_idle_finder {
    uint64_t frames, frames_since_idle;
    struct fips_beat {
        double ns, gap_ns, gpu_ns;
    } before[FIPS_RHYTHM_FRAMES];
    struct fips_frame_queue queue; /* of the frames that wait for later ones */
};

/* Judges the queue's first frame, and leaves it there. False if that takes later frames, which with
 * `is_last_chance` it never does. */
bool fips_idle_find(struct fips_idle_finder *finder, const struct fips_catalog *catalog,
                    bool is_last_chance);
