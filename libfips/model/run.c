#include "model/run.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"

/* Other content is soon a scene. More or less of the same has to last, since a turn of the camera
 * or an explosion brings that too. */
enum {
    SURE_SCENE_FRAMES = 100,
    LEAST_LOAD_FRAMES = 20,
    MOST_FALSE_STARTS = 2 /* a scene in which every fourth frame stalls must begin all the same */
};
static const uint64_t least_scene_ns = 250 * FIPS_MS, least_load_ns = FIPS_SECOND;

bool fips_lasts_as_scene(uint64_t frames, uint64_t ns)
{
    return frames >= SURE_SCENE_FRAMES ||
           (frames >= FIPS_LEAST_SCENE_FRAMES && ns >= least_scene_ns);
}

static struct fips_segment *segment_at(struct fips_run *run, uint32_t handle)
{
    return &run->totals.segments[handle - 1];
}

static bool lasts(struct fips_run *run, uint32_t handle)
{
    return handle && fips_lasts_as_scene(segment_at(run, handle)->sums.frames,
                                         segment_at(run, handle)->sums.duration_ns);
}

/* Merges the two finished neighbours that take least time together. */
static void free_a_segment(struct fips_run *run)
{
    const struct fips_segment *all = run->totals.segments;
    unsigned into = 0, from = 0;
    uint64_t least_ns = UINT64_MAX, open_order = segment_at(run, run->scene)->order;
    for (unsigned first = 0; first < FIPS_MAX_SEGMENTS; first++) {
        unsigned next = first;
        for (unsigned other = 0; other < FIPS_MAX_SEGMENTS; other++)
            if (all[other].order > all[first].order &&
                (next == first || all[other].order < all[next].order))
                next = other;
        uint64_t ns = all[first].sums.duration_ns / 2 + all[next].sums.duration_ns / 2;
        if (next != first && all[next].order < open_order && ns < least_ns) {
            least_ns = ns;
            into = first;
            from = next;
        }
    }
    run->totals.segments[into].is_lead_in &= all[from].is_lead_in;
    fips_totals_merge_segments(&run->totals, &run->catalog, into, from);
}

static uint32_t open_segment(struct fips_run *run, bool is_lead_in)
{
    if (run->totals.used_segments == UINT64_MAX)
        free_a_segment(run);
    unsigned index = (unsigned)__builtin_ctzll(~run->totals.used_segments);
    run->totals.used_segments |= UINT64_C(1) << index;
    run->totals.segments[index].order = ++run->segments_opened;
    run->totals.segments[index].is_lead_in = is_lead_in;
    run->totals.segments[index].is_candidate = !is_lead_in;
    return index + 1;
}

static void drop_candidate(struct fips_run *run)
{
    const uint32_t handles[] = {run->lead_in, run->candidate};
    for (size_t i = 0; i < FIPS_COUNT(handles); i++)
        if (handles[i])
            fips_totals_merge_segments(&run->totals, &run->catalog, run->scene - 1, handles[i] - 1);
    run->lead_in = run->candidate = 0;
    fips_presences_settle(&run->presences, false);
}

static void begin_scene(struct fips_run *run)
{
    if (!run->candidate)
        run->candidate = open_segment(run, false);
    segment_at(run, run->candidate)->is_candidate = false;
    /* Their frames were judged by those of another scene. */
    segment_at(run, run->candidate)->hitches.count = 0;
    if (run->scene && run->lead_in)
        segment_at(run, run->lead_in)->hitches.count = 0;
    run->totals.usual = (struct fips_usual_frame){0};
    run->scene = run->candidate;
    run->lead_in = run->candidate = 0;
    run->scenes_begun++;
    fips_presences_settle(&run->presences, true);
}

/* The user has said that a scene begins here, so it need not prove itself. */
static void take_marks(struct fips_run *run, uint64_t number)
{
    for (; run->mark_count && run->marks->frame <= number; run->mark_count--) {
        if (run->scene && !lasts(run, run->lead_in))
            drop_candidate(run);
        begin_scene(run);
        memcpy(segment_at(run, run->scene)->mark, run->marks->text, FIPS_MARK_BYTES);
        memmove(run->marks, run->marks + 1, (run->mark_count - 1) * sizeof *run->marks);
    }
}

static void judge_candidate(struct fips_run *run)
{
    const struct fips_frame_totals *sums = &segment_at(run, run->candidate)->sums;
    bool has_proof_of_load =
        sums->frames >= LEAST_LOAD_FRAMES && sums->duration_ns >= least_load_ns;
    /* The comparison is slow, so it is made when the candidate first lasts, and then seldom. */
    if (!lasts(run, run->candidate) || (sums->frames > SURE_SCENE_FRAMES &&
                                        sums->frames % SURE_SCENE_FRAMES && !has_proof_of_load))
        return;
    enum fips_likeness likeness = fips_presences_compare_candidate(&run->presences);
    if (likeness == FIPS_ALIKE)
        drop_candidate(run);
    else if (likeness == FIPS_OTHER_CONTENT || has_proof_of_load)
        begin_scene(run);
}

/* Loading need not compile or upload. Then only the first quick frame shows that the few before it,
 * which had passed for the start of a scene, were still leading up to it. */
static void undo_false_start(struct fips_run *run, const struct fips_frame *frame)
{
    uint32_t young = run->lead_in ? run->candidate : run->scene;
    if (!young || run->false_starts == MOST_FALSE_STARTS)
        return;
    struct fips_segment *segment = segment_at(run, young);
    uint64_t quick_ns = segment->sums.frames * frame->duration_ns;
    if (segment->sums.frames >= FIPS_LEAST_SCENE_FRAMES || *segment->mark ||
        segment->sums.duration_ns <
            FIPS_MAX(FIPS_STALLED_FACTOR * quick_ns, quick_ns + least_scene_ns))
        return;
    run->false_starts++;
    if (run->lead_in) {
        fips_totals_merge_segments(&run->totals, &run->catalog, run->lead_in - 1, young - 1);
        run->candidate = open_segment(run, false);
    } else {
        segment->is_lead_in = true;
        begin_scene(run);
    }
}

/* Returns the handle of the frame's segment. */
static uint32_t place(struct fips_run *run, const struct fips_frame *frame,
                      enum fips_likeness likeness)
{
    bool is_loading = !frame->number || run->presences.frame.loading > 0.5;
    /* A program that stops swapping, or starts again, has frames of another kind. */
    bool ends_otherwise = (frame->end >= FIPS_END_SWAP) != (run->last_end >= FIPS_END_SWAP);
    bool is_alike = run->scene && !ends_otherwise &&
                    (likeness == FIPS_ALIKE || run->presences.scene.frames <= 0);
    bool follows_loading =
        run->lead_in && !run->candidate && !is_loading && (!run->scene || lasts(run, run->lead_in));
    if (follows_loading || (!run->scene && !run->lead_in && !is_loading))
        begin_scene(run);
    else if (is_alike && run->lead_in)
        drop_candidate(run);
    else if (!is_alike && !run->lead_in)
        return run->lead_in = open_segment(run, true);
    else if (!is_alike && !run->candidate && is_loading)
        return run->lead_in;
    else if (!is_alike && !run->candidate)
        run->candidate = open_segment(run, false);
    fips_presences_count(&run->presences, run->candidate);
    return run->candidate ? run->candidate : run->scene;
}

void fips_run_add(struct fips_run *run, const struct fips_frame *frame)
{
    double use_ns[FIPS_USE_COUNT];
    fips_frame_uses(&run->catalog, frame, use_ns);
    uint32_t handle = run->candidate ? run->candidate : run->lead_in ? run->lead_in : run->scene;
    if (frame->end != FIPS_END_EXIT || !handle) {
        take_marks(run, frame->number);
        undo_false_start(run, frame);
        handle =
            place(run, frame, fips_presences_look(&run->presences, &run->catalog, frame, use_ns));
        run->last_end = frame->end;
    }
    fips_totals_add_to(&run->totals, handle - 1, (run->scene ? run->scene : handle) - 1,
                       &run->catalog, frame, use_ns);
    if (run->candidate)
        judge_candidate(run);
    else if (!run->lead_in && lasts(run, run->scene))
        run->false_starts = 0;
}

void fips_run_mark(struct fips_run *run, uint64_t frame, const char *text)
{
    if (run->mark_count == FIPS_PENDING_MARKS)
        return;
    struct fips_pending_mark *mark = &run->marks[run->mark_count++];
    mark->frame = frame;
    snprintf(mark->text, sizeof mark->text, "%s", text);
}

void fips_run_merge_startup(struct fips_run *run, bool keep)
{
    for (uint32_t row = 1; row <= run->catalog.last_row; row++)
        run->catalog.rows[row].first_frame = 0;
    fips_totals_merge_startup(&run->totals, &run->catalog, keep);
    run->totals.used_segments = keep;
    run->totals.segments->is_lead_in = true;
    run->totals.segments->is_candidate = false;
    run->totals.segments->order = 0;
    run->lead_in = keep;
    run->scene = run->candidate = 0;
    fips_presences_settle(&run->presences, false);
    fips_presences_settle(&run->presences, true);
}
