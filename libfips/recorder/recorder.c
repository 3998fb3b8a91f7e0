#include "recorder/private.h"

#include "base/clock.h"
#include "base/util.h"
#include "runtime/messages.h"

/* The first better boundary shows that the frames so far were the program loading. After this many
 * they were its way of working, and stay. */
enum {
    MOST_STARTUP_FRAMES = 1000,
    TIMED_LOADING_FRAMES = 20
};
static const uint64_t clock_frame_ns = 100 * FIPS_MS;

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

static struct fips_plan start_sampler(struct fips_recorder *recorder, uint64_t now_ns)
{
    bool every_frame = recorder->setup.settings->period == 1 && !recorder->setup.settings->sample;
    return fips_sampler_start(&recorder->sampler, recorder->setup.settings->overhead_percent,
                              every_frame ? 1 : (uint32_t)recorder->setup.settings->sample, now_ns);
}

FIPS_EACH_FRAME static void open_frame(struct fips_recorder *recorder, struct fips_record *record,
                                       uint64_t number, uint64_t now_ns)
{
    struct fips_plan plan = {.one_in = 1};
    bool loading = recorder->rank == FIPS_BY_CLOCK && number < TIMED_LOADING_FRAMES;
    record->wanted = is_wanted(recorder, number);
    if (record->wanted)
        plan = loading || !recorder->was_recording ? start_sampler(recorder, now_ns)
                                                   : fips_sampler_plan(&recorder->sampler);
    for (size_t i = 0; record->wanted && i < recorder->sinks.count; i++) {
        const struct fips_sink *sink = &recorder->sinks.all[i];
        if (sink->calls->frame_begins)
            plan = sink->calls->frame_begins(sink->data, plan, number, now_ns);
    }
    recorder->was_recording = record->wanted;
    record->frame.number = number;
    record->frame.start_ns = now_ns;
    record->frame.timed = plan.timed;
    record->frame.one_in = plan.one_in;
    recorder->open = record;
    /* A frame that the clock cut short leaves its drawing to the next readback or flush. */
    recorder->rendered &= recorder->rank == FIPS_BY_CLOCK;
    recorder->cost = (struct fips_frame_cost){.timed = plan.timed, .one_in = plan.one_in};
    recorder->open_record = recorder->backlog.open;
    recorder->overdue_ns = now_ns + clock_frame_ns;
    publish(recorder, (plan.timed ? FIPS_EPOCH_TIMED : 0) |
                          (recorder->rank == FIPS_BY_CLOCK ? FIPS_EPOCH_BY_CLOCK : 0));
}

FIPS_EACH_FRAME static void close_frame(struct fips_recorder *recorder, enum fips_frame_end end,
                                        uint64_t now_ns)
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

struct fips_recorder *fips_recorder_create(const struct fips_recorder_setup *setup)
{
    struct fips_recorder *recorder = fips_pages_create(sizeof *recorder);
    if (!recorder)
        return NULL;
    const struct fips_settings *settings = setup->settings;
    recorder->setup = *setup;
    recorder->lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    recorder->paused = settings->paused;
    recorder->backlog.sinks = &recorder->sinks;
    recorder->backlog.may_gather = !settings->period && !settings->control && !*settings->monitor;
    return recorder;
}

const struct fips_recorder_setup *fips_recorder_setup(const struct fips_recorder *recorder)
{
    return &recorder->setup;
}

FIPS_EACH_FRAME void fips_recorder_lock(struct fips_recorder *recorder)
{
    pthread_mutex_lock(&recorder->lock);
}

FIPS_EACH_FRAME void fips_recorder_unlock(struct fips_recorder *recorder)
{
    pthread_mutex_unlock(&recorder->lock);
}

void fips_recorder_add_sink(struct fips_recorder *recorder, const struct fips_sink_calls *calls,
                            void *data)
{
    recorder->sinks.all[recorder->sinks.count++] = (struct fips_sink){calls, data};
}

void fips_recorder_start(struct fips_recorder *recorder)
{
    fips_recorder_lock(recorder);
    fips_names_start(recorder);
    open_frame(recorder, fips_backlog_find(&recorder->backlog, 0), 0, recorder->setup.now_ns());
    fips_recorder_unlock(recorder);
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

static void add_part(struct fips_recorder *recorder, const struct fips_part *part)
{
    struct fips_record *record = recorder->open;
    for (size_t i = 0; i < part->used_count; i++) {
        const struct fips_cell *cell = &part->tables->cells[part->tables->used[i]];
        if (!cell->calls && !cell->timed_calls && !cell->cpu_ns)
            continue;
        fips_backlog_add_cell(&recorder->backlog, record, cell);
        const struct fips_row *row = &recorder->setup.catalog->rows[cell->row];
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
    fips_part_add_cost(part, recorder->setup.clock_cost_ns, &recorder->cost);
}

FIPS_EACH_FRAME struct fips_receipt fips_recorder_add_part(struct fips_recorder *recorder,
                                                           const struct fips_part *part)
{
    fips_recorder_lock(recorder);
    struct fips_receipt receipt = {.record = recorder->open_record};
    if (recorder->open)
        add_part(recorder, part);
    if (recorder->open) {
        receipt.first_slot =
            fips_record_add_spans(recorder->open, part->timeline, part->timeline_count);
        recorder->open->frame.omitted_spans += part->timeline_omitted;
    }
    fips_recorder_unlock(recorder);
    return receipt;
}

void fips_recorder_add_results(struct fips_recorder *recorder, const struct fips_result *results,
                               size_t count)
{
    fips_recorder_lock(recorder);
    struct fips_record *record = NULL;
    for (const struct fips_result *result = results; recorder->open && result < results + count;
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
    if (recorder->open)
        fips_backlog_release(&recorder->backlog, false);
    fips_recorder_unlock(recorder);
}

void fips_recorder_add_readings(struct fips_recorder *recorder, uint64_t record_number,
                                uint32_t site_row, const struct fips_reading *readings,
                                size_t count)
{
    fips_recorder_lock(recorder);
    struct fips_record *record =
        recorder->open ? fips_backlog_find(&recorder->backlog, record_number) : NULL;
    for (size_t i = 0; record && i < count; i++) {
        struct fips_reading reading = readings[i];
        fips_record_add_reading(record, &reading);
        if ((reading.row = site_row))
            fips_record_add_reading(record, &reading);
    }
    if (record && !--record->awaited_samples)
        fips_backlog_release(&recorder->backlog, false);
    fips_recorder_unlock(recorder);
}

static bool end_frame(struct fips_recorder *recorder, enum fips_frame_end end)
{
    enum fips_boundary_rank rank = ranks[end];
    if (rank < recorder->rank || (rank == FIPS_BY_SYNC && !recorder->rendered))
        return false;
    struct fips_record *record = recorder->open;
    /* Past --end, this frame stays open: it may yet turn out to be the rest of frame 0. */
    if (rank == FIPS_BY_CLOCK && record->frame.number >= recorder->setup.settings->end &&
        is_wanted(recorder, 0)) {
        publish(recorder, 0);
        return false;
    }
    uint64_t now_ns = recorder->setup.now_ns();
    if (rank > recorder->rank && record->frame.number > 0 &&
        record->frame.number <= MOST_STARTUP_FRAMES) {
        record->frame.number = 0;
        record->ends_startup = true;
        record->frame.timed |= !recorder->rendered; /* then its drawing came, timed, before this */
        recorder->backlog.pending_merges++;
        fips_backlog_release_thumbnails(&recorder->backlog, false);
        recorder->has_thumbnails = false;
        recorder->was_recording = record->wanted = is_wanted(recorder, 0);
        start_sampler(recorder, now_ns);
    }
    recorder->rank = rank;
    close_frame(recorder, end, now_ns);
    uint64_t next_number = record->frame.number + 1;
    FIPS_TELL_SINKS(&recorder->sinks, between_frames, next_number, now_ns);
    open_frame(recorder, fips_backlog_advance(&recorder->backlog), next_number, now_ns);
    fips_backlog_release(&recorder->backlog, false);

    return true;
}

FIPS_EACH_FRAME bool fips_recorder_end_frame(struct fips_recorder *recorder,
                                             enum fips_frame_end end)
{
    fips_recorder_lock(recorder);
    bool ended = recorder->open && end_frame(recorder, end);
    fips_recorder_unlock(recorder);
    return ended;
}

void fips_recorder_change_memory(struct fips_recorder *recorder, enum fips_memory_class class,
                                 int64_t bytes)
{
    fips_recorder_lock(recorder);
    const enum fips_memory_class changed[] = {class, FIPS_MEMORY_TOTAL};
    for (size_t i = 0; recorder->open && i < FIPS_COUNT(changed); i++) {
        uint64_t live = recorder->memory.live[changed[i]] += (uint64_t)bytes;
        recorder->memory.peak[changed[i]] = FIPS_MAX(recorder->memory.peak[changed[i]], live);
    }
    fips_recorder_unlock(recorder);
}

void fips_recorder_set_paused(struct fips_recorder *recorder, bool paused)
{
    recorder->paused = paused;
}

struct fips_recorder_state fips_recorder_state(const struct fips_recorder *recorder)
{
    if (!recorder->open)
        return (struct fips_recorder_state){0};
    return (struct fips_recorder_state){.frame = recorder->open->frame.number,
                                        .recording = recorder->open->wanted,
                                        .paused = recorder->paused,
                                        .holds_thumbnails = recorder->backlog.thumbnails != NULL,
                                        .ends_at_swaps = recorder->rank == FIPS_BY_SWAP,
                                        .ends_at_markers = recorder->rank == FIPS_BY_MARKER};
}

void fips_recorder_book_extra(struct fips_recorder *recorder, uint64_t cost_ns)
{
    fips_recorder_lock(recorder);
    if (recorder->open) {
        struct fips_frame *frame = &recorder->open->frame;
        frame->cost_ns += cost_ns;
        frame->doubt_ns += cost_ns;
        frame->slowed = true;
    }
    fips_recorder_unlock(recorder);
}

uint64_t fips_recorder_open_record(const struct fips_recorder *recorder)
{
    return recorder->open_record;
}

bool fips_recorder_is_overdue(const struct fips_recorder *recorder, uint64_t now_ns)
{
    return now_ns >= recorder->overdue_ns;
}

void fips_recorder_add_source(struct fips_recorder *recorder, uint64_t hash, const char *text,
                              size_t length)
{
    fips_recorder_lock(recorder);
    if (recorder->open)
        FIPS_TELL_SINKS(&recorder->sinks, source, hash, text, length);
    fips_recorder_unlock(recorder);
}

bool fips_recorder_wants_thumbnails(struct fips_recorder *recorder)
{
    bool wanted = false;
    fips_recorder_lock(recorder);
    for (size_t i = 0; i < recorder->sinks.count; i++) {
        const struct fips_sink *sink = &recorder->sinks.all[i];
        wanted |= sink->calls->keeps_thumbnails && sink->calls->keeps_thumbnails(sink->data);
    }
    fips_recorder_unlock(recorder);
    return wanted;
}

void fips_recorder_add_thumbnail(struct fips_recorder *recorder, struct fips_thumbnail *thumbnail,
                                 uint64_t frame)
{
    if (!thumbnail)
        return;
    thumbnail->frame = frame;
    fips_recorder_lock(recorder);
    recorder->has_thumbnails = true;
    fips_backlog_add_thumbnail(&recorder->backlog, thumbnail);
    fips_recorder_unlock(recorder);
}

void fips_recorder_miss_thumbnail(struct fips_recorder *recorder, const char *reason)
{
    recorder->why_no_thumbnail = reason;
}

static void stop(struct fips_recorder *recorder)
{
    if (recorder->open->frame.cell_count) {
        close_frame(recorder, FIPS_END_EXIT, recorder->setup.now_ns());
        fips_backlog_advance(&recorder->backlog);
    }
    fips_backlog_release(&recorder->backlog, true);
    fips_backlog_free(&recorder->backlog);
    recorder->open = NULL;
    publish(recorder, 0);
    for (size_t i = recorder->sinks.count; i-- > 0;)
        if (recorder->sinks.all[i].calls->stop)
            recorder->sinks.all[i].calls->stop(recorder->sinks.all[i].data);
    recorder->sinks.count = 0;
    /* Not sooner, because a program that has not swapped yet may only be loading. */
    if (recorder->why_no_thumbnail && !recorder->has_thumbnails)
        fips_warn("--filmstrip kept no thumbnails: %s", recorder->why_no_thumbnail);
}

void fips_recorder_stop(struct fips_recorder *recorder)
{
    /* This fails if exit() was called by a signal handler that interrupted us under the lock. */
    if (pthread_mutex_lock(&recorder->lock) != 0)
        return;
    if (recorder->open)
        stop(recorder);
    fips_recorder_unlock(recorder);
}

void fips_recorder_destroy(struct fips_recorder *recorder)
{
    fips_map_clear(&recorder->index.rows, NULL);
    fips_map_clear(&recorder->index.names, NULL);
    pthread_mutex_destroy(&recorder->lock);
    fips_pages_destroy(recorder, sizeof *recorder);
}
