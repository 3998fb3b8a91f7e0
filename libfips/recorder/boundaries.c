/* Where the recorder's frames end, and what is planned for the next. */
#include "recorder/private.h"

#include "base/clock.h"

enum {
    TIMED_LOADING_FRAMES = 20,
    /* When swaps stop, flushes and waits end provisional frames. These many prove it, given time.
     */
    LEAST_PROVISIONAL_FRAMES = 8,
    MOST_PROVISIONAL_FRAMES = FIPS_BACKLOG_FRAMES * 3 / 4
};
static const uint64_t clock_frame_ns = 100 * FIPS_MS, swaps_stopped_ns = 2 * FIPS_SECOND;

static const enum fips_boundary_rank ranks[FIPS_END_COUNT] = {[FIPS_END_FLUSH] = FIPS_BY_SYNC,
                                                              [FIPS_END_READBACK] = FIPS_BY_SYNC,
                                                              [FIPS_END_FINISH] = FIPS_BY_SYNC,
                                                              [FIPS_END_SWAP] = FIPS_BY_SWAP,
                                                              [FIPS_END_MARKER] = FIPS_BY_MARKER};

static bool is_wanted(const struct fips_recorder *recorder, uint64_t number)
{
    return number >= recorder->setup.settings->start && number < recorder->setup.settings->end &&
           !recorder->paused;
}

static void publish(struct fips_recorder *recorder, uint32_t flags)
{
    uint32_t count = (*recorder->setup.epoch & ~(uint32_t)(FIPS_EPOCH_STEP - 1)) + FIPS_EPOCH_STEP;
    *recorder->setup.epoch = count | FIPS_EPOCH_NONZERO | flags;
}

static __attribute__((noinline)) void keep_trace(struct fips_recorder *recorder,
                                                 const struct fips_trace *trace)
{
    if (!trace)
        return;
    fips_traces_keep(&recorder->setup.catalog->traces, trace);
    FIPS_TELL_SINKS(&recorder->sinks, trace, trace);
}

/* Loading is not traced, and neither is a frame whose number the sinks would misread, since they
 * have yet to hear that numbers have begun again. */
static void plan_trace(struct fips_recorder *recorder, const struct fips_record *record,
                       uint64_t number, uint64_t now_ns)
{
    struct fips_plan *plan = &recorder->plan;
    if (!record->wanted || recorder->is_first || recorder->backlog.pending_merges)
        keep_trace(recorder, fips_tracing_cut(&recorder->tracing));
    else
        plan->trace =
            fips_tracing_plan(&recorder->tracing, number, now_ns, !recorder->sampler.is_limit);
    if (plan->trace)
        plan->audits = plan->clocked = true;
}

FIPS_EACH_FRAME static void open_frame(struct fips_recorder *recorder, struct fips_record *record,
                                       uint64_t number, uint64_t now_ns)
{
    record->wanted = is_wanted(recorder, number);
    recorder->is_first = !recorder->was_recording ||
                         (recorder->rank == FIPS_BY_CLOCK && number < TIMED_LOADING_FRAMES);
    if (record->wanted && !recorder->was_recording) {
        fips_sampler_see_new_content(&recorder->sampler, now_ns);
        fips_tracing_see_new_content(&recorder->tracing);
    }
    recorder->plan = record->wanted
                         ? fips_sampler_plan(&recorder->sampler, number, recorder->is_first, now_ns)
                         : (struct fips_plan){.one_in = 1};
    if (recorder->tracing.has_passes)
        plan_trace(recorder, record, number, now_ns);
    if (record->wanted && !recorder->provisional_frames)
        FIPS_TELL_SINKS(&recorder->sinks, frame_begins, number, now_ns);
    if (recorder->paused && recorder->was_recording) {
        recorder->setup.catalog->was_stopped = true;
        FIPS_TELL_SINKS(&recorder->sinks, pause, number);
    }
    if (record->wanted != recorder->was_recording && recorder->setup.sightings)
        recorder->setup.sightings->is_recording = record->wanted;
    recorder->was_recording = record->wanted;
    record->frame.number = number;
    record->frame.start_ns = now_ns;
    record->frame.timed = recorder->plan.timed;
    record->frame.one_in = recorder->plan.one_in;
    recorder->open = record;
    /* A frame that the clock cut short leaves its drawing to the next readback or flush. */
    recorder->rendered &= recorder->rank == FIPS_BY_CLOCK;
    recorder->open_record = recorder->backlog.open;
    recorder->overdue_ns = now_ns + clock_frame_ns;
    publish(recorder, (record->wanted ? FIPS_EPOCH_RECORDED : 0) |
                          (recorder->plan.audits ? FIPS_EPOCH_AUDITED : 0) |
                          (recorder->plan.timed ? FIPS_EPOCH_TIMED : 0) |
                          (recorder->rank == FIPS_BY_CLOCK ? FIPS_EPOCH_BY_CLOCK : 0));
}

static __attribute__((noinline)) void list_objects(struct fips_recorder *recorder, uint64_t frame)
{
    struct fips_objects objects = {.frame = frame};
    fips_inventory_list(&recorder->inventory, &objects);
    fips_objects_keep(&recorder->setup.catalog->objects, &objects);
    FIPS_TELL_SINKS(&recorder->sinks, objects, &objects);
}

FIPS_EACH_FRAME static void close_frame(struct fips_recorder *recorder, enum fips_frame_end end,
                                        struct fips_thread_clock *clock, uint64_t now_ns)
{
    struct fips_record *record = recorder->open;
    struct fips_frame *frame = &record->frame;
    frame->end = end;
    frame->method = recorder->method;
    frame->memory = recorder->memory;
    frame->duration_ns = now_ns - frame->start_ns;
    frame->swap_interval = recorder->swap_interval;
    if (clock && recorder->setup.sightings)
        frame->slept_in =
            fips_sightings_take(recorder->setup.sightings, clock->tid, now_ns, frame->duration_ns);
    record->evidence.source = recorder->source;
    record->evidence.driver_thread_ns =
        fips_thread_loads_close(&recorder->thread_loads, frame, clock);
    record->evidence.is_vsync_off = recorder->is_vsync_off;
    record->evidence.has_glthread = recorder->thread_loads.has_glthread;
    struct fips_thread_time time = clock ? fips_thread_clock_take(clock)
                                         : (struct fips_thread_time){.start_ns = frame->start_ns};
    struct fips_frame_cost cost =
        fips_account_close(&recorder->accountant, frame, &record->evidence, &time, &recorder->plan,
                           recorder->sampler.clocked_draw_ns);
    if (record->wanted)
        fips_sampler_review(&recorder->sampler, &cost, recorder->is_first, now_ns);
    if (recorder->plan.trace && !recorder->provisional_frames && end != FIPS_END_EXIT)
        keep_trace(recorder,
                   fips_tracing_end_frame(&recorder->tracing,
                                          cost.fips_ns - cost.spans_ns - cost.frame_ns, now_ns));
}

void fips_frames_start(struct fips_recorder *recorder)
{
    open_frame(recorder, fips_backlog_find(&recorder->backlog, 0), 0, recorder->setup.now_ns());
}

/* The provisional frames stand, or else become the beginning of the open one. */
static void settle_provisional(struct fips_recorder *recorder, bool stand)
{
    for (uint64_t back = 1; back <= recorder->provisional_frames; back++) {
        struct fips_record *record =
            fips_backlog_find(&recorder->backlog, recorder->backlog.open - back);
        if (!record)
            break;
        record->is_provisional = false;
        record->joins_next = !stand;
        recorder->backlog.pending_joins -= stand;
        if (!stand) {
            recorder->open->frame.number = record->frame.number;
            recorder->open->wanted = record->wanted;
        }
    }
    recorder->provisional_frames = 0;
}

/* For a flush or a wait in a program that has been swapping. Whether it ends a frame. */
static bool goes_on_without_swaps(struct fips_recorder *recorder,
                                  const struct fips_boundary *boundary, uint64_t now_ns)
{
    uint64_t frames = recorder->provisional_frames, unswapped_ns = now_ns - recorder->swapped_at_ns;
    if (!boundary->swap_is_overdue && unswapped_ns < swaps_stopped_ns)
        return false;
    bool is_late = unswapped_ns >= FIPS_MAX(clock_frame_ns, 8 * FIPS_MIN(recorder->swapped_frame_ns,
                                                                         clock_frame_ns));
    if ((frames >= MOST_PROVISIONAL_FRAMES && is_late) ||
        (frames >= LEAST_PROVISIONAL_FRAMES && unswapped_ns >= swaps_stopped_ns)) {
        settle_provisional(recorder, true);
        recorder->rank = FIPS_BY_SYNC;
        return true;
    }
    if (frames >= MOST_PROVISIONAL_FRAMES)
        return false;
    recorder->open->is_provisional = true;
    recorder->provisional_frames++;
    recorder->backlog.pending_joins++;
    return true;
}

static void merge_startup(struct fips_recorder *recorder, uint64_t now_ns)
{
    struct fips_record *record = recorder->open;
    record->frame.number = 0;
    record->ends_startup = true;
    record->frame.timed |= !recorder->rendered; /* then its drawing came, timed, before this */
    recorder->backlog.pending_merges++;
    fips_backlog_release_thumbnails(&recorder->backlog, false);
    recorder->has_thumbnails = false;
    recorder->was_recording = record->wanted = is_wanted(recorder, 0);
    if (recorder->setup.sightings)
        recorder->setup.sightings->is_recording = record->wanted;
    recorder->is_first = true;
    fips_tracing_cut(&recorder->tracing);
    fips_tracing_see_new_content(&recorder->tracing);
    fips_sampler_see_new_content(&recorder->sampler, now_ns);
}

static bool is_boundary(struct fips_recorder *recorder, const struct fips_boundary *boundary,
                        uint64_t now_ns)
{
    enum fips_boundary_rank rank = ranks[boundary->end];
    if (rank == FIPS_BY_SYNC && !recorder->rendered)
        return false;
    if (rank == FIPS_BY_SYNC && recorder->rank == FIPS_BY_SWAP)
        return goes_on_without_swaps(recorder, boundary, now_ns);
    if (rank < recorder->rank)
        return false;
    if (rank == FIPS_BY_SWAP &&
        !fips_windows_swap(&recorder->windows, fips_window_key(boundary->window),
                           boundary->work_ns))
        return false;
    uint64_t number = recorder->open->frame.number;
    /* Past --end, this frame stays open: it may yet turn out to be the rest of frame 0. */
    if (rank == FIPS_BY_CLOCK && number >= recorder->setup.settings->end &&
        is_wanted(recorder, 0)) {
        publish(recorder, 0);
        return false;
    }
    settle_provisional(recorder, false);
    bool is_return = rank == FIPS_BY_SWAP && recorder->swapped_at_ns;
    if (rank > recorder->rank && !is_return && number > 0 && number <= FIPS_MOST_STARTUP_FRAMES)
        merge_startup(recorder, now_ns);
    if (rank == FIPS_BY_SWAP) {
        recorder->swapped_frame_ns = recorder->swapped_at_ns ? now_ns - recorder->swapped_at_ns : 0;
        recorder->swapped_at_ns = now_ns;
    }
    recorder->rank = rank;
    return true;
}

static enum fips_outcome end_frame(struct fips_recorder *recorder,
                                   const struct fips_boundary *boundary)
{
    uint64_t now_ns = recorder->setup.now_ns();
    if (!is_boundary(recorder, boundary, now_ns))
        return FIPS_FRAME_GOES_ON;
    close_frame(recorder, boundary->end, boundary->clock, now_ns);
    if (recorder->open->wanted &&
        fips_inventory_count_frame(&recorder->inventory, recorder->memory.live[FIPS_MEMORY_TOTAL],
                                   now_ns))
        list_objects(recorder, recorder->open->frame.number);
    uint64_t next_number = recorder->open->frame.number + 1;
    if (!recorder->provisional_frames)
        FIPS_TELL_SINKS(&recorder->sinks, between_frames, next_number, now_ns);
    open_frame(recorder, fips_backlog_advance(&recorder->backlog), next_number, now_ns);
    fips_backlog_release(&recorder->backlog, false);
    return recorder->provisional_frames ? FIPS_FRAME_ENDED_FOR_NOW : FIPS_FRAME_ENDED;
}

FIPS_EACH_FRAME enum fips_outcome fips_recorder_end_frame(struct fips_recorder *recorder,
                                                          const struct fips_boundary *boundary)
{
    fips_recorder_lock(recorder);
    enum fips_outcome outcome = recorder->open ? end_frame(recorder, boundary) : FIPS_FRAME_GOES_ON;
    fips_recorder_unlock(recorder);
    return outcome;
}

FIPS_EACH_FRAME uint32_t fips_recorder_plan(struct fips_recorder *recorder, struct fips_plan *plan)
{
    fips_recorder_lock(recorder);
    uint32_t epoch = *recorder->setup.epoch;
    *plan = epoch & FIPS_EPOCH_RECORDED ? recorder->plan : (struct fips_plan){0};
    plan->frame = recorder->open ? recorder->open->frame.number : 0;
    fips_recorder_unlock(recorder);
    return epoch;
}

void fips_frames_stop(struct fips_recorder *recorder, struct fips_thread_clock *clock)
{
    bool has_leftovers =
        recorder->provisional_frames && recorder->provisional_frames < LEAST_PROVISIONAL_FRAMES;
    settle_provisional(recorder, !has_leftovers);
    if (recorder->open->frame.cell_count || has_leftovers) {
        close_frame(recorder, FIPS_END_EXIT, clock, recorder->setup.now_ns());
        fips_backlog_advance(&recorder->backlog);
    }
    keep_trace(recorder, fips_tracing_cut(&recorder->tracing));
    fips_backlog_release(&recorder->backlog, true);
    recorder->open = NULL;
    publish(recorder, 0);
}
