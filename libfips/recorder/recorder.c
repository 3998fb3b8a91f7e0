#include "recorder/recorder.h"

#include "base/clock.h"
#include "base/util.h"
#include "gl/intercept/thread.h"
#include "preload/process.h"
#include "recorder/backlog.h"
#include "recorder/sampler.h"
#include "sinks/control/control.h"
#include "sinks/monitor.h"

/* The first better boundary shows that the frames so far were the program loading. After this many
 * they were its way of working, and stay. */
enum {
    MOST_STARTUP_FRAMES = 1000,
    TIMED_LOADING_FRAMES = 20
};
static const uint64_t clock_frame_ns = 100 * FIPS_MS;

enum rank {
    BY_CLOCK,
    BY_SYNC,
    BY_SWAP,
    BY_MARKER
};

static const enum rank ranks[FIPS_END_COUNT] = {[FIPS_END_FLUSH] = BY_SYNC,
                                                [FIPS_END_READBACK] = BY_SYNC,
                                                [FIPS_END_FINISH] = BY_SYNC,
                                                [FIPS_END_SWAP] = BY_SWAP,
                                                [FIPS_END_MARKER] = BY_MARKER};

struct recorder {
    enum rank rank;
    bool rendered; /* in the open frame */
    bool paused, was_recording;
    enum fips_method method;
    struct fips_memory memory;
    struct fips_frame_cost cost;
    struct fips_sampler sampler;
    struct fips_record *open;
    struct fips_backlog backlog;
};

_Atomic uint32_t fips_epoch = FIPS_EPOCH_NONZERO;

static struct recorder *recorder; /* guarded by the process lock; NULL unless recording */
static _Atomic uint64_t open_record, overdue_ns;

static bool is_wanted(uint64_t number)
{
    return number >= fips_settings.start && number < fips_settings.end && !recorder->paused;
}

static void publish(uint32_t flags)
{
    uint32_t count = (fips_current_epoch() & ~(uint32_t)(FIPS_EPOCH_STEP - 1)) + FIPS_EPOCH_STEP;
    fips_epoch = count | FIPS_EPOCH_NONZERO | flags;
}

static struct fips_plan start_sampler(uint64_t now_ns)
{
    bool every_frame = fips_settings.period == 1 && !fips_settings.sample;
    return fips_sampler_start(&recorder->sampler, fips_settings.overhead_percent,
                              every_frame ? 1 : (uint32_t)fips_settings.sample, now_ns);
}

FIPS_EACH_FRAME static void open_frame(struct fips_record *record, uint64_t number, uint64_t now_ns)
{
    struct fips_plan plan = {.one_in = 1};
    bool loading = recorder->rank == BY_CLOCK && number < TIMED_LOADING_FRAMES;
    record->wanted = is_wanted(number);
    if (record->wanted)
        plan = loading || !recorder->was_recording ? start_sampler(now_ns)
                                                   : fips_sampler_plan(&recorder->sampler);
    if (record->wanted && *fips_settings.monitor)
        plan = fips_monitor_frame_begins(plan, number, now_ns);
    recorder->was_recording = record->wanted;
    record->frame.number = number;
    record->frame.start_ns = now_ns;
    record->frame.timed = plan.timed;
    record->frame.one_in = plan.one_in;
    recorder->open = record;
    /* A frame that the clock cut short leaves its drawing to the next readback or flush. */
    recorder->rendered &= recorder->rank == BY_CLOCK;
    recorder->cost = (struct fips_frame_cost){.timed = plan.timed, .one_in = plan.one_in};
    open_record = recorder->backlog.open;
    overdue_ns = now_ns + clock_frame_ns;
    publish((plan.timed ? FIPS_EPOCH_TIMED : 0) |
            (recorder->rank == BY_CLOCK ? FIPS_EPOCH_BY_CLOCK : 0));
}

FIPS_EACH_FRAME static void close_frame(enum fips_frame_end end, uint64_t now_ns)
{
    struct fips_frame *frame = &recorder->open->frame;
    frame->end = end;
    frame->method = recorder->method;
    frame->memory = recorder->memory;
    frame->duration_ns = now_ns - frame->start_ns;
    if (!recorder->open->wanted)
        return;
    recorder->cost.duration_ns = (double)frame->duration_ns;
    recorder->cost.changes = (double)frame->changes;
    struct fips_verdict verdict = fips_sampler_review(&recorder->sampler, &recorder->cost);
    frame->cost_ns += (uint64_t)verdict.cost_ns;
    frame->doubt_ns += (uint64_t)verdict.doubt_ns;
    frame->slowed |= verdict.slowed;
}

bool fips_recorder_start(void)
{
    recorder = fips_pages_create(sizeof *recorder);
    if (!recorder)
        return false;
    recorder->paused = fips_settings.paused;
    recorder->backlog.may_gather =
        !fips_settings.period && !fips_settings.control && !*fips_settings.monitor;
    open_frame(fips_backlog_find(&recorder->backlog, 0), 0, fips_now_ns());
    return true;
}

static void count_op_time(union fips_counters *counters, enum fips_op op, uint64_t ns)
{
    if (op == FIPS_OP_BUFFER_DATA)
        counters->buffer_upload_ns += ns;
    else if (op == FIPS_OP_TEX_IMAGE)
        counters->texture_upload_ns += ns;
    else if (op == FIPS_OP_SWAP)
        counters->swap_ns += ns;
}

static void add_part(const struct fips_part *part)
{
    struct fips_record *record = recorder->open;
    for (size_t i = 0; i < part->used_count; i++) {
        const struct fips_cell *cell = &part->tables->cells[part->tables->used[i]];
        if (!cell->calls && !cell->timed_calls && !cell->cpu_ns)
            continue;
        fips_backlog_add_cell(&recorder->backlog, record, cell);
        const struct fips_row *row = &fips_run->catalog.rows[cell->row];
        unsigned traits = fips_op_traits[row->op];
        if (!row->site)
            count_op_time(&record->frame.counters, row->op, cell->cpu_ns);
        recorder->rendered |= (traits & FIPS_RENDERS) != 0;
        record->has_results |= cell->timed_calls > 0;
        if (traits & FIPS_ON_GPU || recorder->method == FIPS_METHOD_AUTO)
            recorder->method = part->method;
    }
    fips_counters_add(&record->frame.counters, &part->counters);
    record->frame.changes +=
        part->changes + part->counters.program_switches + part->counters.framebuffer_switches;
    record->frame.drain_ns += part->waited_ns;
    fips_blame_add(&record->frame.links, &part->links);
    fips_blame_add(&record->frame.first_draws, &part->first_draws);
    record->frame.dropped_spans += part->dropped_spans;
    record->awaited_spans += part->awaited_spans;
    record->awaited_samples += part->awaited_samples;
    fips_part_add_cost(part, &recorder->cost);
}

FIPS_EACH_FRAME struct fips_receipt fips_recorder_add_part(const struct fips_part *part,
                                                           struct fips_timeline *timeline)
{
    fips_process_lock();
    struct fips_receipt receipt = {.record = open_record};
    if (recorder)
        add_part(part);
    if (recorder && timeline) {
        receipt.first_slot =
            fips_record_add_spans(recorder->open, timeline->spans, timeline->count);
        recorder->open->frame.omitted_spans += timeline->omitted;
    }
    fips_process_unlock();
    if (timeline)
        timeline->omitted = timeline->count = 0;
    return receipt;
}

void fips_recorder_add_results(const struct fips_result *results, size_t count)
{
    fips_process_lock();
    struct fips_record *record = NULL;
    for (const struct fips_result *result = results; recorder && result < results + count;
         result++) {
        if (result == results || result->record != result[-1].record)
            record = fips_backlog_find(&recorder->backlog, result->record);
        if (!record)
            continue;
        record->awaited_spans -= result->spans;
        record->frame.dropped_spans += result->dropped;
        record->has_results |= result->measured;
        record->lacks_results |= !result->measured;
        if (result->gpu_start_ns && result->slot < record->frame.span_count) {
            record->frame.spans[result->slot].gpu_start_ns = result->gpu_start_ns;
            record->frame.spans[result->slot].gpu_ns = result->gpu_ns;
        }
        struct fips_cell cell = {
            .row = result->row, .timed_calls = result->calls, .gpu_ns = result->gpu_ns};
        if (result->measured)
            fips_backlog_add_cell(&recorder->backlog, record, &cell);
        if (result->measured && (cell.row = result->site_row))
            fips_backlog_add_cell(&recorder->backlog, record, &cell);
    }
    if (recorder)
        fips_backlog_release(&recorder->backlog, false);
    fips_process_unlock();
}

void fips_recorder_add_readings(uint64_t record_number, uint32_t site_row,
                                const struct fips_reading *readings, size_t count)
{
    fips_process_lock();
    struct fips_record *record =
        recorder ? fips_backlog_find(&recorder->backlog, record_number) : NULL;
    for (size_t i = 0; record && i < count; i++) {
        struct fips_reading reading = readings[i];
        fips_record_add_reading(record, &reading);
        if ((reading.row = site_row))
            fips_record_add_reading(record, &reading);
    }
    if (record && !--record->awaited_samples)
        fips_backlog_release(&recorder->backlog, false);
    fips_process_unlock();
}

static bool end_frame(enum fips_frame_end end)
{
    enum rank rank = ranks[end];
    if (rank < recorder->rank || (rank == BY_SYNC && !recorder->rendered))
        return false;
    struct fips_record *record = recorder->open;
    /* Past --end, this frame stays open: it may yet turn out to be the rest of frame 0. */
    if (rank == BY_CLOCK && record->frame.number >= fips_settings.end && is_wanted(0)) {
        publish(0);
        return false;
    }
    uint64_t now_ns = fips_now_ns();
    if (rank > recorder->rank && record->frame.number > 0 &&
        record->frame.number <= MOST_STARTUP_FRAMES) {
        record->frame.number = 0;
        record->ends_startup = true;
        record->frame.timed |= !recorder->rendered; /* then its drawing came, timed, before this */
        recorder->backlog.pending_merges++;
        recorder->was_recording = record->wanted = is_wanted(0);
        start_sampler(now_ns);
    }
    recorder->rank = rank;
    close_frame(end, now_ns);
    uint64_t next_number = record->frame.number + 1;
    if (fips_settings.control)
        fips_control_serve(next_number, now_ns);
    open_frame(fips_backlog_advance(&recorder->backlog), next_number, now_ns);
    fips_backlog_release(&recorder->backlog, false);

    return true;
}

FIPS_EACH_FRAME bool fips_recorder_end_frame(enum fips_frame_end end)
{
    fips_process_lock();
    bool ended = recorder && end_frame(end);
    fips_process_unlock();
    return ended;
}

void fips_recorder_change_memory(enum fips_memory_class class, int64_t bytes)
{
    fips_process_lock();
    const enum fips_memory_class changed[] = {class, FIPS_MEMORY_TOTAL};
    for (size_t i = 0; recorder && i < FIPS_COUNT(changed); i++) {
        uint64_t live = recorder->memory.live[changed[i]] += (uint64_t)bytes;
        recorder->memory.peak[changed[i]] = FIPS_MAX(recorder->memory.peak[changed[i]], live);
    }
    fips_process_unlock();
}

void fips_recorder_set_paused(bool paused)
{
    if (recorder)
        recorder->paused = paused;
}

struct fips_recorder_state fips_recorder_state(void)
{
    if (!recorder)
        return (struct fips_recorder_state){0};
    return (struct fips_recorder_state){.frame = recorder->open->frame.number,
                                        .recording = recorder->open->wanted,
                                        .paused = recorder->paused,
                                        .merge_is_pending = recorder->backlog.pending_merges > 0,
                                        .ends_at_swaps = recorder->rank == BY_SWAP,
                                        .ends_at_markers = recorder->rank == BY_MARKER};
}

void fips_recorder_book_extra(uint64_t cost_ns)
{
    if (!recorder)
        return;
    struct fips_frame *frame = &recorder->open->frame;
    frame->cost_ns += cost_ns;
    frame->doubt_ns += cost_ns;
    frame->slowed = true;
}

uint64_t fips_recorder_open_record(void)
{
    return open_record;
}

bool fips_recorder_is_overdue(uint64_t now_ns)
{
    return now_ns >= overdue_ns;
}

uint64_t fips_recorder_frame_for_new_row(void)
{
    if (!recorder)
        return 0;
    recorder->cost.new_rows = true;
    return recorder->open->frame.number;
}

void fips_recorder_note_merged_program(void)
{
    if (recorder)
        recorder->open->frame.merged_programs++;
}

void fips_recorder_note_merged_detail(void)
{
    if (recorder)
        recorder->open->frame.merged_details++;
}

void fips_recorder_stop(void)
{
    if (!recorder)
        return;
    if (recorder->open->frame.cell_count) {
        close_frame(FIPS_END_EXIT, fips_now_ns());
        fips_backlog_advance(&recorder->backlog);
    }
    fips_backlog_release(&recorder->backlog, true);
    fips_backlog_free(&recorder->backlog);
    fips_pages_destroy(recorder, sizeof *recorder);
    fips_recorder_forget();
}

void fips_recorder_forget(void)
{
    recorder = NULL;
    publish(0);
}
