/*
 * The analysis of one process: cuts its frames into segments, finds its hitches, and sums both.
 *
 * Each frame is judged once. An ordinary frame is judged as it comes. An unusual one waits in a
 * queue, with those after it, until they show whether it is a hitch or the start of a scene.
 */
#pragma once

#include "analysis/idle.h"
#include "analysis/likeness.h"
#include "analysis/startup.h"
#include "analysis/totals.h"

enum {
    FIPS_PENDING_MARKS = 8,
    FIPS_LEAST_SCENE_FRAMES = 5,
    FIPS_STALLED_FACTOR = 3 /* frames whose mean is this many usual ones are mostly stalls */
};

/* Where the judging of frames has got to. */
struct fips_run_progress {
    struct fips_segment *segment; /* that frames go to; NULL if the next one begins a scene */
    struct fips_content scene;    /* of that segment, unless it is an opening */
    struct fips_hitch_finder hitches;
    size_t staying;                 /* so many queued frames are known to stay in the segment */
    struct fips_content unlike;     /* of the queued frames that are known to be unlike it */
    uint64_t unlike_ns, longest_ns; /* their time, and that of the longest */
};

/* Valid when zeroed, and large. The owner may set the members of the first group. */
struct fips_run {
    struct fips_catalog catalog;
    /* If not NULL, this gets the frames with start <= number < end, in the segments of `totals`. */
    struct fips_totals *selection;
    uint64_t start, end;
    /* Each frame, once its idle time is known. After a restart, the first is the whole of frame 0.
     */
    void (*on_new_frame)(void *data, const struct fips_frame *frame);
    /* Each selected frame, once it is in the totals. `hitch` is NULL unless it is one. */
    void (*on_frame)(void *data, const struct fips_frame *frame, const struct fips_hitch *hitch);
    void *data;
    unsigned coming_restarts; /* if they are known, the frames before them go only to frame 0 */

    struct fips_totals totals;
    uint64_t segments_opened;
    struct fips_startup startup;
    bool continues_startup; /* the next frame is the rest of frame 0 */
    bool has_new_content;   /* the scene that begins draws other things, not just more or less */
    struct fips_idle_finder idle;
    struct fips_frame_queue queue;
    struct fips_run_progress progress;
    struct fips_frame_content content; /* of the frame that is being judged */
    size_t mark_count;
    struct fips_pending_mark {
        uint64_t frame;
        char text[FIPS_MARK_BYTES];
    } marks[FIPS_PENDING_MARKS];
};

/* Every cell's row must be in the catalog. */
void fips_run_add(struct fips_run *run, const struct fips_frame *frame);

/* Begins a scene at that frame, which is yet to be added. */
void fips_run_mark(struct fips_run *run, uint64_t frame, const char *text);

/* Frame numbers begin again, since all frames so far were only the start of frame 0. `keep` is
 * false if that frame is not recorded. */
void fips_run_restart(struct fips_run *run, bool keep);

/* Judges the queued frames by what is known so far. More may be added afterwards. */
void fips_run_catch_up(struct fips_run *run);

/* The same after the last frame. It also frees all that the run has allocated. */
void fips_run_finish(struct fips_run *run);

/* The segment of the scene that is going on; NULL during its opening. */
static inline const struct fips_segment *fips_run_scene(const struct fips_run *run)
{
    const struct fips_segment *segment = run->progress.segment;
    return segment && !segment->is_opening ? segment : NULL;
}

/* Whether that many frames and that much time can be a scene, and not just a hitch. */
bool fips_lasts_as_scene(uint64_t frames, uint64_t ns);
