#include "recorder/private.h"

#include <stdlib.h>

#include "base/util.h"
#include "recorder/warnings.h"
#include "runtime/messages.h"

static void show_sampler(void *data, const struct fips_frame *frame)
{
    struct fips_recorder *recorder = data;
    fips_sampler_observe(&recorder->sampler, recorder->setup.catalog, frame);
}

struct fips_recorder *fips_recorder_create(const struct fips_recorder_setup *setup)
{
    struct fips_recorder *recorder = calloc(1, sizeof *recorder);
    if (!recorder)
        return NULL;
    const struct fips_settings *settings = setup->settings;
    recorder->setup = *setup;
    recorder->lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    recorder->paused = settings->paused;
    recorder->accountant.rasterisers.threads = setup->render_threads;
    recorder->thread_loads.catalog = setup->catalog;
    recorder->thread_loads.births = setup->driver_births;
    recorder->thread_loads.sandbox = setup->sandbox;
    recorder->thread_loads.sinks = &recorder->sinks;
    recorder->thread_loads.cpu_clock_cost_ns = setup->cpu_clock_cost_ns;
    recorder->accountant.clock_cost_ns = (double)setup->clock_cost_ns;
    recorder->accountant.call_cost_ns = setup->call_cost_ns;
    recorder->accountant.cpu_clock_cost_ns = (double)setup->cpu_clock_cost_ns;
    fips_sampler_init(&recorder->sampler, settings, setup->clock_cost_ns, setup->now_ns());
    static const struct fips_sink_calls sampler_sink = {.frame = show_sampler};
    fips_recorder_add_sink(recorder, &sampler_sink, recorder);
    recorder->backlog.recorder = recorder;
    recorder->backlog.sinks = &recorder->sinks;
    recorder->backlog.catalog = setup->catalog;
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

bool fips_recorder_find_threads(struct fips_recorder *recorder)
{
    return fips_thread_loads_start(&recorder->thread_loads);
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
    fips_frames_start(recorder);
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

static void add_counts(struct fips_recorder *recorder, const struct fips_counts *counts)
{
    struct fips_record *record = recorder->open;
    uint64_t gpu_calls = 0;
    for (size_t i = 0; i < counts->used_count; i++) {
        const struct fips_cell *cell = &counts->tables->cells[counts->tables->used[i]];
        if (!cell->calls && !cell->timed_calls && !cell->cpu_ns)
            continue;
        fips_backlog_add_cell(&recorder->backlog, record, cell);
        const struct fips_row *row = &recorder->setup.catalog->rows[cell->row];
        unsigned traits = fips_op_traits[row->op];
        if (row->base)
            continue;
        count_op_time(&record->frame.counters, row->op,
                      cell->cpu_ns + (row->op == FIPS_OP_SWAP ? cell->wait_ns : 0));
        fips_account_add_cell(&recorder->accountant, &record->evidence, row, cell,
                              cell->timed_calls && counts->method == FIPS_METHOD_SERIAL);
        recorder->rendered |= (traits & FIPS_RENDERS) != 0;
        record->has_results |= cell->timed_calls > 0;
        if (traits & FIPS_ON_GPU || recorder->method == FIPS_METHOD_AUTO) {
            recorder->method = counts->method;
            recorder->source = counts->source;
        }
        if (traits & FIPS_ON_GPU) {
            fips_swap_work_see_context(&recorder->backlog.swap_work, counts);
            gpu_calls += cell->calls;
        }
        record->evidence.lacks_gpu_time |=
            traits & FIPS_ON_GPU && counts->source == FIPS_GPU_UNKNOWN;
    }
    fips_thread_loads_count_calls(&recorder->thread_loads, &record->frame, counts->tid, gpu_calls);
    fips_counters_add(&record->frame.counters, &counts->counters);
    record->frame.changes += counts->changes;
    record->frame.drain_ns += counts->costs.drained_work_ns + counts->costs.spill_ns;
    record->evidence.lacks_gpu_time |= counts->lacks_gpu_time;
    record->evidence.may_retime |= counts->may_retime;
    record->awaited_intervals += counts->awaited_intervals;
    fips_blame_add(&record->frame.links, &counts->links);
    fips_blame_add(&record->frame.first_draws, &counts->first_draws);
    record->frame.dropped_spans += counts->dropped_spans;
    record->awaited_spans += counts->awaited_spans;
    record->awaited_samples += counts->awaited_samples;
    for (size_t i = 0; i < sizeof counts->costs / sizeof(uint64_t); i++)
        ((uint64_t *)&record->evidence.costs)[i] += ((const uint64_t *)&counts->costs)[i];
}

FIPS_EACH_FRAME struct fips_receipt fips_recorder_add_counts(struct fips_recorder *recorder,
                                                             const struct fips_counts *counts)
{
    fips_recorder_lock(recorder);
    struct fips_receipt receipt = {.record = recorder->open_record};
    if (recorder->open)
        add_counts(recorder, counts);
    if (recorder->open) {
        receipt.first_index =
            fips_record_add_spans(recorder->open, counts->timeline, counts->timeline_count);
        recorder->open->frame.omitted_spans += counts->timeline_omitted;
    }
    fips_recorder_unlock(recorder);
    return receipt;
}

void fips_recorder_add_cpu_cell(struct fips_recorder *recorder, const struct fips_cpu_cell *cell)
{
    fips_recorder_lock(recorder);
    if (recorder->open && (cell->kind != FIPS_CPU_GL_CALL || recorder->plan.lists_calls))
        fips_backlog_add_cpu_cell(&recorder->backlog, recorder->open, cell);
    fips_recorder_unlock(recorder);
}

void fips_recorder_add_events(struct fips_recorder *recorder, uint32_t trace,
                              const struct fips_event *events, size_t count, bool is_partial)
{
    fips_recorder_lock(recorder);
    fips_tracing_add(&recorder->tracing, trace, events, count, is_partial);
    fips_recorder_unlock(recorder);
}

void fips_recorder_ask_trace(struct fips_recorder *recorder)
{
    fips_recorder_lock(recorder);
    fips_tracing_ask(&recorder->tracing);
    fips_recorder_unlock(recorder);
}

void fips_recorder_doubt_traces(struct fips_recorder *recorder)
{
    recorder->tracing.has_unseen_readers = true;
}

FIPS_EACH_FRAME bool fips_recorder_gpu_may_starve(const struct fips_recorder *recorder)
{
    return fips_gaps_are_likely(&recorder->backlog.gaps);
}

static void add_interval(struct fips_record *record, const struct fips_result *result)
{
    struct fips_evidence *evidence = &record->evidence;
    record->awaited_intervals--;
    evidence->lacks_gpu_time |= !result->measured;
    if (!result->measured)
        return;
    record->frame.gpu_ns += result->gpu_ns;
    if (result->gpu_start_ns)
        fips_busy_intervals_add(
            &evidence->busy,
            (struct fips_interval){result->gpu_start_ns,
                                   result->gpu_start_ns + result->gpu_ns + result->queries_ns,
                                   result->queries_ns, result->issued_ns});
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
        if (!result->row) {
            add_interval(record, result);
            if (result->measured)
                fips_windows_add_work(&recorder->windows, result->window, result->gpu_ns);
            continue;
        }
        record->frame.dropped_spans += result->dropped;
        record->has_results |= result->measured;
        record->lacks_results |= !result->measured;
        if (result->gpu_start_ns && result->timeline_index < record->frame.span_count) {
            record->frame.spans[result->timeline_index].gpu_start_ns = result->gpu_start_ns;
            record->frame.spans[result->timeline_index].gpu_ns = result->gpu_ns;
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

void fips_recorder_add_mark(struct fips_recorder *recorder, const char *text)
{
    fips_recorder_lock(recorder);
    if (recorder->open && recorder->open->wanted)
        FIPS_TELL_SINKS(&recorder->sinks, mark, recorder->open->frame.number,
                        recorder->setup.now_ns(), text);
    fips_recorder_unlock(recorder);
}

static void change_memory(struct fips_memory *memory, enum fips_memory_class class, uint64_t bytes)
{
    const enum fips_memory_class changed[] = {class, FIPS_MEMORY_TOTAL};
    for (size_t i = 0; i < FIPS_COUNT(changed); i++) {
        uint64_t live = memory->live[changed[i]] += bytes;
        memory->peak[changed[i]] = FIPS_MAX(memory->peak[changed[i]], live);
    }
}

void fips_recorder_change_item(struct fips_recorder *recorder, struct fips_item *item,
                               const struct fips_item_facts *facts)
{
    fips_recorder_lock(recorder);
    if (recorder->open) {
        change_memory(&recorder->memory, item->facts.class, -item->facts.bytes);
        change_memory(&recorder->memory, facts->class, facts->bytes);
    }
    fips_inventory_change(&recorder->inventory, item, facts);
    fips_recorder_unlock(recorder);
}

void fips_recorder_set_swap_interval(struct fips_recorder *recorder, uint32_t refreshes)
{
    recorder->swap_interval = refreshes > 1 ? refreshes : 0;
    recorder->is_vsync_off = !refreshes;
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

uint64_t fips_recorder_open_record(const struct fips_recorder *recorder)
{
    return recorder->open_record;
}

bool fips_recorder_is_overdue(const struct fips_recorder *recorder, uint64_t now_ns)
{
    return now_ns >= recorder->overdue_ns;
}

void fips_recorder_add_source(struct fips_recorder *recorder,
                              const struct fips_shader_source *source)
{
    fips_recorder_lock(recorder);
    if (recorder->open)
        FIPS_TELL_SINKS(&recorder->sinks, source, source);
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
    recorder->has_thumbnails |= !thumbnail->pass;
    fips_backlog_add_thumbnail(&recorder->backlog, thumbnail);
    fips_recorder_unlock(recorder);
}

void fips_recorder_miss_thumbnail(struct fips_recorder *recorder, const char *reason)
{
    recorder->why_no_thumbnail = reason;
}

static void stop(struct fips_recorder *recorder, struct fips_thread_clock *clock)
{
    fips_warnings_stop(recorder);
    fips_frames_stop(recorder, clock);
    fips_backlog_free(&recorder->backlog);
    for (size_t i = recorder->sinks.count; i-- > 0;)
        if (recorder->sinks.all[i].calls->stop)
            recorder->sinks.all[i].calls->stop(recorder->sinks.all[i].data);
    recorder->sinks.count = 0;
    /* Not sooner, because a program that has not swapped yet may only be loading. */
    if (recorder->why_no_thumbnail && !recorder->has_thumbnails)
        fips_warn("--filmstrip kept no thumbnails: %s", recorder->why_no_thumbnail);
}

void fips_recorder_stop(struct fips_recorder *recorder, struct fips_thread_clock *clock)
{
    /* This fails if exit() was called by a signal handler that interrupted us under the lock. */
    if (pthread_mutex_lock(&recorder->lock) != 0)
        return;
    if (recorder->open)
        stop(recorder, clock);
    fips_recorder_unlock(recorder);
}

void fips_recorder_destroy(struct fips_recorder *recorder)
{
    fips_map_clear(&recorder->index.rows, NULL);
    fips_map_clear(&recorder->index.names, NULL);
    fips_tracing_free(&recorder->tracing);
    pthread_mutex_destroy(&recorder->lock);
    free(recorder);
}
