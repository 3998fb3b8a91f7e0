#include "analysis/run.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/statistics.h"

/* Other content is soon a scene. More or less of the same has to last, since a turn of the camera
 * or an explosion brings that too. */
enum {
    SURE_SCENE_FRAMES = 100,
    LEAST_LOAD_FRAMES = 20
};
static const uint64_t least_scene_ns = 250 * FIPS_MS, least_load_ns = FIPS_SECOND;

enum answer {
    NO,
    YES,
    NOT_YET /* it takes later frames to tell */
};

bool fips_lasts_as_scene(uint64_t frames, uint64_t ns)
{
    return frames >= SURE_SCENE_FRAMES ||
           (frames >= FIPS_LEAST_SCENE_FRAMES && ns >= least_scene_ns);
}

static unsigned index_of(const struct fips_run *run, const struct fips_segment *segment)
{
    return (unsigned)(segment - run->totals.segments);
}

/* Merges the two neighbours that take least time together. */
static void free_a_segment(struct fips_run *run)
{
    const struct fips_segment *all = run->totals.segments;
    unsigned into = 0, from = 0;
    uint64_t least_ns = UINT64_MAX;
    for (unsigned first = 0; first < FIPS_MAX_SEGMENTS; first++) {
        unsigned next = first;
        for (unsigned other = 0; other < FIPS_MAX_SEGMENTS; other++)
            if (all[other].order > all[first].order &&
                (next == first || all[other].order < all[next].order))
                next = other;
        uint64_t ns = all[first].sums.duration_ns / 2 + all[next].sums.duration_ns / 2;
        if (next != first && all[next].order < run->segments_opened && ns < least_ns) {
            least_ns = ns;
            into = first;
            from = next;
        }
    }
    fips_totals_merge_segments(&run->totals, &run->catalog, into, from);
    if (run->selection && run->selection->used_segments >> from & 1) {
        fips_totals_merge_segments(run->selection, &run->catalog, into, from);
        run->selection->segments[into].order = all[into].order;
    }
}

static void open_segment(struct fips_run *run, bool is_opening)
{
    if (run->totals.used_segments == UINT64_MAX)
        free_a_segment(run);
    unsigned index = (unsigned)__builtin_ctzll(~run->totals.used_segments);
    run->totals.used_segments |= UINT64_C(1) << index;
    memset(&run->progress, 0, sizeof run->progress);
    struct fips_segment *segment = run->progress.segment = &run->totals.segments[index];
    segment->order = ++run->segments_opened;
    segment->is_opening = is_opening;
}

/* The user has said that a scene begins here, so it need not prove itself. */
static void take_marks(struct fips_run *run, uint64_t number)
{
    for (; run->mark_count && run->marks->frame <= number; run->mark_count--) {
        open_segment(run, false);
        run->has_new_content = true;
        memcpy(run->progress.segment->mark, run->marks->text, FIPS_MARK_BYTES);
        memmove(run->marks, run->marks + 1, (run->mark_count - 1) * sizeof *run->marks);
    }
}

/* Whether the queue has enough frames after its first for their median. */
static bool has_neighbours(const struct fips_frame_queue *queue)
{
    uint64_t ns = 0;
    for (size_t i = 1; i < FIPS_MIN(queue->count, FIPS_NEIGHBOURS); i++)
        ns += fips_frame_queue_at(queue, i)->duration_ns;
    return queue->count > FIPS_NEIGHBOURS ||
           (queue->count > FIPS_LEAST_SCENE_FRAMES && ns >= least_load_ns);
}

/* Whether the frames that have been unlike the scene so far are enough to be another. One long
 * frame is no sign that they last. */
static enum answer have_lasted(const struct fips_run_progress *progress)
{
    uint64_t frames = (uint64_t)progress->unlike.traits.frames,
             ns = progress->unlike_ns - progress->longest_ns;
    bool has_proof_of_load = frames >= LEAST_LOAD_FRAMES && ns >= least_load_ns;
    bool is_queue_full = frames == FIPS_QUEUED_FRAMES;
    /* The comparison is slow, so it is made when they first last, and then seldom. */
    if (!fips_lasts_as_scene(frames, ns) ||
        (frames > SURE_SCENE_FRAMES && frames % SURE_SCENE_FRAMES && !has_proof_of_load &&
         !is_queue_full))
        return NOT_YET;
    enum fips_likeness likeness = fips_content_compare(&progress->unlike, &progress->scene);
    return likeness == FIPS_ALIKE                                                 ? NO
           : likeness == FIPS_OTHER_CONTENT || has_proof_of_load || is_queue_full ? YES
                                                                                  : NOT_YET;
}

/* Whether the queue's first frame begins another scene. */
static enum answer begins_scene(struct fips_run *run, bool is_last_chance)
{
    struct fips_run_progress *progress = &run->progress;
    enum answer answer = NOT_YET;
    size_t at = (size_t)progress->unlike.traits.frames;
    for (; answer == NOT_YET && at < run->queue.count; at++) {
        const struct fips_frame *frame = fips_frame_queue_at(&run->queue, at);
        fips_frame_content_find(&run->content, &run->catalog, frame);
        if (frame->end == FIPS_END_EXIT ||
            (run->mark_count && run->marks->frame <= frame->number) ||
            fips_content_compare_frame(&progress->scene, &run->content) == FIPS_ALIKE) {
            answer = NO;
            break;
        }
        fips_content_add(&progress->unlike, &run->content);
        progress->unlike_ns += fips_frame_active_ns(frame);
        progress->longest_ns = FIPS_MAX(progress->longest_ns, fips_frame_active_ns(frame));
        answer = have_lasted(progress);
    }
    if (answer == YES || (answer == NOT_YET && !is_last_chance))
        return answer;
    progress->staying = FIPS_MAX(at, 1);
    if (at) {
        memset(&progress->unlike, 0, sizeof progress->unlike);
        progress->unlike_ns = progress->longest_ns = 0;
    }
    return NO;
}

/* Whether the queue's first frame belongs to the opening of a scene: the frames in which it loads.
 * Loading need not compile or upload, and may have a quick frame among its long ones. */
static bool is_opening(struct fips_run *run)
{
    const struct fips_frame_queue *queue = &run->queue;
    const struct fips_frame *frame = fips_frame_queue_at(queue, 0);
    uint64_t so_far = run->progress.segment ? run->progress.segment->sums.frames : 0;
    fips_frame_content_find(&run->content, &run->catalog, frame);
    if (!frame->number || run->content.traits.loading > 0.5)
        return so_far < SURE_SCENE_FRAMES;

    double later_ns[FIPS_NEIGHBOURS];
    size_t count = 0;
    for (size_t i = 1; i < FIPS_MIN(queue->count, 1 + FIPS_NEIGHBOURS); i++)
        if (fips_frame_queue_at(queue, i)->end != FIPS_END_EXIT)
            later_ns[count++] = (double)fips_frame_bare_ns(fips_frame_queue_at(queue, i));
    if (!count)
        return false;
    double usual_ns = fips_median(later_ns, count),
           stalled_ns = FIPS_MAX(FIPS_STALLED_FACTOR * usual_ns, usual_ns + (double)least_scene_ns);
    /* A scene in which every fourth frame stalls must begin all the same. */
    size_t reach = so_far < FIPS_LEAST_SCENE_FRAMES ? FIPS_LEAST_SCENE_FRAMES - 1 : 1;
    for (size_t i = 0; i < FIPS_MIN(count, reach); i++)
        if ((double)fips_frame_bare_ns(fips_frame_queue_at(queue, i)) > stalled_ns)
            return true;
    return !so_far && fips_is_hitch((double)fips_frame_bare_ns(frame), usual_ns);
}

static bool is_selected(const struct fips_run *run, const struct fips_frame *frame)
{
    /* Totals that have no frame would count the work after the last one as a frame. */
    if (frame->end == FIPS_END_EXIT && !run->selection->sums.frames &&
        !run->totals.sums.ends[FIPS_END_EXIT])
        return false;
    return frame->number >= run->start && frame->number < run->end;
}

static void add_to(struct fips_run *run, struct fips_totals *totals, const struct fips_frame *frame,
                   const struct fips_hitch *hitch)
{
    unsigned index = index_of(run, run->progress.segment);
    struct fips_segment *segment = &totals->segments[index];
    fips_totals_add(totals, index, &run->catalog, frame);
    if (frame->end == FIPS_END_EXIT)
        return;
    segment->loading_ns += run->content.traits.loading * (double)fips_frame_active_ns(frame);
    fips_trends_add(&totals->trends, &run->catalog, frame, hitch || segment->is_opening);
    if (hitch)
        fips_hitches_add(&segment->hitches, &run->catalog, hitch);
}

/* Adds the queue's first frame, which `run->content` describes, to the open segment. */
static void sum_frame(struct fips_run *run)
{
    const struct fips_frame *frame = fips_frame_queue_at(&run->queue, 0);
    struct fips_run_progress *progress = &run->progress;
    unsigned index = index_of(run, progress->segment);
    struct fips_hitch found, *hitch = NULL;
    if (!progress->segment->is_opening && frame->end != FIPS_END_EXIT && frame->number) {
        fips_content_add(&progress->scene, &run->content);
        if (fips_hitch_find(&found, &progress->hitches, &run->catalog, &run->queue,
                            run->content.use_ns, &run->totals.strata, index))
            hitch = &found;
    }
    if (run->has_new_content) {
        fips_trends_begin_again(&run->totals.trends);
        if (run->selection)
            fips_trends_begin_again(&run->selection->trends);
    }
    run->has_new_content = false;
    add_to(run, &run->totals, frame, hitch);
    if (run->selection) {
        if (!is_selected(run, frame))
            return;
        struct fips_segment *twin = &run->selection->segments[index];
        twin->order = progress->segment->order;
        twin->is_opening = progress->segment->is_opening;
        memcpy(twin->mark, progress->segment->mark, sizeof twin->mark);
        fips_strata_follow(&run->selection->strata, &run->totals.strata, &run->catalog, frame);
        add_to(run, run->selection, frame, hitch);
    }
    if (run->on_frame)
        run->on_frame(run->data, frame, hitch);
}

/* False if the queue's first frame has to wait for later ones. */
static bool judge_frame(struct fips_run *run, bool is_last_chance)
{
    const struct fips_frame *frame = fips_frame_queue_at(&run->queue, 0);
    struct fips_run_progress *progress = &run->progress;
    bool is_frame = frame->end != FIPS_END_EXIT || !progress->segment, is_described = false;
    if (is_frame)
        take_marks(run, frame->number);
    if (is_frame && fips_run_scene(run) && progress->scene.traits.frames > 0 &&
        !progress->staying) {
        is_described = run->queue.count == 1 && progress->unlike.traits.frames <= 0;
        enum answer answer = begins_scene(run, is_last_chance);
        if (answer == NOT_YET)
            return false;
        if (answer == YES) {
            run->has_new_content =
                fips_content_compare(&progress->unlike, &progress->scene) == FIPS_OTHER_CONTENT;
            progress->segment = NULL;
        }
    }
    if (is_frame && !is_last_chance &&
        (!fips_run_scene(run) || fips_may_be_hitch(&progress->hitches, frame)) &&
        !has_neighbours(&run->queue))
        return false;
    if (is_frame && !fips_run_scene(run)) {
        bool opens = is_opening(run);
        if (!opens || !progress->segment)
            open_segment(run, opens);
    } else if (!is_described) {
        fips_frame_content_find(&run->content, &run->catalog, frame);
    }
    sum_frame(run);
    progress->staying -= progress->staying > 0;
    return true;
}

static void judge_frames(struct fips_run *run, bool is_last_chance)
{
    while (run->queue.count && judge_frame(run, is_last_chance))
        fips_frame_queue_pop(&run->queue);
}

static void enqueue(struct fips_run *run, const struct fips_frame *frame)
{
    if (run->on_new_frame)
        run->on_new_frame(run->data, frame);
    if (run->coming_restarts)
        return;
    fips_frame_queue_push(&run->queue, frame);
    judge_frames(run, frame->end == FIPS_END_EXIT);
    if (run->queue.count == FIPS_QUEUED_FRAMES || !fips_frame_queue_keep(&run->queue))
        judge_frames(run, true);
}

static void find_idle_time(struct fips_run *run, bool is_last_chance)
{
    struct fips_frame_queue *queue = &run->idle.queue;
    while (queue->count && fips_idle_find(&run->idle, &run->catalog, is_last_chance)) {
        enqueue(run, fips_frame_queue_at(queue, 0));
        fips_frame_queue_pop(queue);
    }
}

void fips_run_add(struct fips_run *run, const struct fips_frame *frame)
{
    bool may_restart = frame->end != FIPS_END_MARKER && frame->number < FIPS_MOST_STARTUP_FRAMES;
    if (may_restart || run->continues_startup)
        fips_startup_add(&run->startup, frame);
    else if (run->startup.frames && frame->number > FIPS_MOST_STARTUP_FRAMES)
        fips_startup_clear(&run->startup);
    if (run->continues_startup)
        frame = &run->startup.sum;
    run->continues_startup = false;
    fips_frame_queue_push(&run->idle.queue, frame);
    find_idle_time(run, frame->end == FIPS_END_EXIT);
    if (!fips_frame_queue_keep(&run->idle.queue))
        find_idle_time(run, true);
}

void fips_run_mark(struct fips_run *run, uint64_t frame, const char *text)
{
    if (run->mark_count == FIPS_PENDING_MARKS)
        return;
    struct fips_pending_mark *mark = &run->marks[run->mark_count++];
    mark->frame = frame;
    snprintf(mark->text, sizeof mark->text, "%s", text);
}

void fips_run_restart(struct fips_run *run, bool keep)
{
    find_idle_time(run, true);
    run->idle.frames = run->idle.frames_since_idle = 0;
    while (run->queue.count)
        fips_frame_queue_pop(&run->queue);
    fips_totals_clear(&run->totals);
    if (run->selection)
        fips_totals_clear(run->selection);
    memset(&run->progress, 0, sizeof run->progress);
    for (uint32_t row = 1; row <= run->catalog.last_row; row++)
        run->catalog.rows[row].first_frame = 0;
    run->catalog.traces.count = 0;
    run->mark_count = 0;
    run->coming_restarts -= run->coming_restarts > 0;
    run->continues_startup = keep && run->startup.frames;
    run->startup.sum.number = 0;
    if (!keep)
        fips_startup_clear(&run->startup);
}

void fips_run_catch_up(struct fips_run *run)
{
    find_idle_time(run, true);
    judge_frames(run, true);
}

void fips_run_finish(struct fips_run *run)
{
    if (run->continues_startup) {
        run->on_new_frame = NULL; /* it has had the frames that this sums */
        enqueue(run, &run->startup.sum);
    }
    run->continues_startup = false;
    fips_run_catch_up(run);
    fips_startup_clear(&run->startup);
}
