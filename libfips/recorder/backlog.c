#include "recorder/backlog.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "runtime/messages.h"

/* A context that is not current again cannot be asked for its results. Slow programs stop waiting
 * for it sooner, or their reports would lag by a minute. */
enum {
    PATIENT_FRAMES = 16
};
static const uint64_t patient_ns = 2 * FIPS_SECOND;

/* A frame's rendering leaves our code and tables cold, and warming them is most of what the sinks
 * cost. So a long run of short frames goes to them in batches, which a kill may then lose. */
enum {
    UNBATCHED_FRAMES = 256,
    BATCH_FRAMES = 32
};
static const uint64_t short_frame_ns = 10 * FIPS_MS, batch_ns = 50 * FIPS_MS;

static struct fips_record *record_at(struct fips_backlog *backlog, uint64_t number)
{
    return &backlog->records[number % FIPS_COUNT(backlog->records)];
}

struct fips_record *fips_backlog_find(struct fips_backlog *backlog, uint64_t number)
{
    return number >= backlog->oldest && number <= backlog->open ? record_at(backlog, number) : NULL;
}

static bool grow(struct fips_record *record)
{
    size_t capacity = record->cell_capacity * 2 + 16;
    struct fips_cell *cells = realloc(record->frame.cells, capacity * sizeof *cells);
    if (!cells) {
        FIPS_WARN_ONCE("out of memory; some calls are not counted");
        return false;
    }
    record->frame.cells = cells;
    record->cell_capacity = capacity;
    return true;
}

FIPS_EACH_FRAME void fips_backlog_add_cell(struct fips_backlog *backlog, struct fips_record *record,
                                           const struct fips_cell *cell)
{
    struct fips_frame *frame = &record->frame;
    if (backlog->indexed != record)
        for (uint32_t i = 0; i < frame->cell_count; i++)
            backlog->cell_of_row[frame->cells[i].row] = i;
    backlog->indexed = record;

    uint32_t at = backlog->cell_of_row[cell->row];
    if (at < frame->cell_count && frame->cells[at].row == cell->row) {
        fips_cell_add(&frame->cells[at], cell);
    } else if (frame->cell_count < record->cell_capacity || grow(record)) {
        backlog->cell_of_row[cell->row] = (uint32_t)frame->cell_count;
        frame->cells[frame->cell_count++] = *cell;
    }
}

void fips_backlog_add_cpu_cell(struct fips_backlog *backlog, struct fips_record *record,
                               const struct fips_cpu_cell *cell)
{
    struct fips_frame *frame = &record->frame;
    size_t count = frame->cpu_cell_count, at = backlog->cpu_cell_of_name[cell->id];
    if (at < count && frame->cpu_cells[at].id == cell->id) {
        fips_cpu_cell_add(&frame->cpu_cells[at], cell);
        if (frame->cpu_cells[at].thread != cell->thread)
            frame->cpu_cells[at].thread = 0;
        return;
    }
    if (count == FIPS_MAX_FRAME_CPU_CELLS)
        return;
    /* Doubles at each power of two. */
    struct fips_cpu_cell *cells = count & (count - 1)
                                      ? frame->cpu_cells
                                      : realloc(frame->cpu_cells, (2 * count + 1) * sizeof *cells);
    if (!cells)
        return;
    frame->cpu_cells = cells;
    backlog->cpu_cell_of_name[cell->id] = (uint16_t)count;
    cells[frame->cpu_cell_count++] = *cell;
}

static bool reserve_spans(struct fips_record *record, size_t needed)
{
    if (needed <= record->span_capacity)
        return true;
    size_t capacity = FIPS_MIN(2 * needed, FIPS_MAX_FRAME_SPANS);
    struct fips_frame_span *spans = realloc(record->frame.spans, capacity * sizeof *spans);
    if (!spans)
        return false;
    record->frame.spans = spans;
    record->span_capacity = capacity;
    return true;
}

uint32_t fips_record_add_spans(struct fips_record *record, const struct fips_frame_span *spans,
                               size_t count)
{
    struct fips_frame *frame = &record->frame;
    size_t first = frame->span_count, kept = FIPS_MIN(count, FIPS_MAX_FRAME_SPANS - first);
    if (!kept || !reserve_spans(record, first + kept)) {
        frame->omitted_spans += count;
        return FIPS_MAX_FRAME_SPANS;
    }
    memcpy(frame->spans + first, spans, kept * sizeof *spans);
    frame->span_count += kept;
    frame->omitted_spans += count - kept;
    return (uint32_t)first;
}

void fips_record_add_reading(struct fips_record *record, const struct fips_reading *reading)
{
    struct fips_frame *frame = &record->frame;
    uint64_t key = (uint64_t)reading->row << 8 | reading->slot;
    size_t count = frame->reading_count, index = fips_map_get(&record->readings, key);
    if (index) {
        struct fips_reading *sum = &frame->readings[index - 1];
        sum->calls += reading->calls;
        sum->ns += reading->ns;
        sum->value += sum->ns
                          ? (reading->value - sum->value) * (double)reading->ns / (double)sum->ns
                          : reading->value;
        return;
    }
    if (count == FIPS_MAX_FRAME_READINGS)
        return;
    /* Doubles at each power of two. */
    struct fips_reading *readings =
        count & (count - 1) ? frame->readings
                            : realloc(frame->readings, (2 * count + 1) * sizeof *readings);
    if (!readings)
        return;
    frame->readings = readings;
    if (fips_map_put(&record->readings, key, count + 1))
        readings[frame->reading_count++] = *reading;
}

void fips_backlog_release_thumbnails(struct fips_backlog *backlog, bool send)
{
    for (struct fips_thumbnail *first; (first = backlog->thumbnails); free(first)) {
        backlog->thumbnails = first->next;
        if (send)
            FIPS_TELL_SINKS(backlog->sinks, thumbnail, first);
    }
}

void fips_backlog_add_thumbnail(struct fips_backlog *backlog, struct fips_thumbnail *thumbnail)
{
    struct fips_thumbnail **last = &backlog->thumbnails;
    while (*last)
        last = &(*last)->next;
    *last = thumbnail;
    if (!backlog->pending_merges)
        fips_backlog_release_thumbnails(backlog, true);
}

static void free_details(struct fips_record *record)
{
    if (!record->frame.spans && !record->frame.readings && !record->frame.cpu_cells)
        return;
    free(record->frame.cpu_cells);
    record->frame.cpu_cells = NULL;
    free(record->frame.spans);
    free(record->frame.readings);
    fips_map_clear(&record->readings, NULL);
    record->frame.spans = NULL;
    record->frame.readings = NULL;
}

/* The record was only the beginning of the next one's frame. */
static void join(struct fips_backlog *backlog, struct fips_record *next, struct fips_record *record)
{
    const struct fips_frame *first = &record->frame;
    struct fips_frame *frame = &next->frame;
    fips_frame_prepend(frame, first);
    next->evidence.lacks_gpu_time |= !first->has_gpu_time;
    next->has_results |= record->has_results;
    for (size_t i = 0; i < first->cell_count; i++)
        fips_backlog_add_cell(backlog, next, &first->cells[i]);
    for (size_t i = 0; i < first->reading_count; i++)
        fips_record_add_reading(next, &first->readings[i]);
    /* A list of GL functions would cover only a part of the joined frame. */
    size_t regions = 0;
    for (size_t i = 0; i < frame->cpu_cell_count; i++)
        if (frame->cpu_cells[i].kind == FIPS_CPU_REGION)
            frame->cpu_cells[regions++] = frame->cpu_cells[i];
    frame->cpu_cell_count = regions;
    for (size_t i = 0; i < first->cpu_cell_count; i++)
        if (first->cpu_cells[i].kind == FIPS_CPU_REGION)
            fips_backlog_add_cpu_cell(backlog, next, &first->cpu_cells[i]);
    /* Spans stay in order. */
    fips_record_add_spans(record, frame->spans, frame->span_count);
    frame->span_count = 0;
    fips_record_add_spans(next, first->spans, first->span_count);
}

static void add_swap_work(struct fips_backlog *backlog, struct fips_record *record)
{
    struct fips_interval work =
        fips_swap_work_find(&backlog->swap_work, &record->frame, &record->evidence);
    uint64_t ns = work.end_ns - work.start_ns;
    uint32_t row = ns ? fips_op_row_find(backlog->recorder, FIPS_OP_SWAP_WORK) : 0;
    if (!row)
        return;
    fips_backlog_add_cell(
        backlog, record,
        &(struct fips_cell){
            .row = row, .calls = 1, .timed_calls = 1, .gpu_ns = ns, .sought = true});
    fips_busy_intervals_add(&record->evidence.busy, work);
    record->frame.gpu_ns += ns;
}

/* A software renderer's frames were settled as they ended, by its threads' clocks. */
static void settle_gpu_time(struct fips_backlog *backlog, struct fips_record *record)
{
    struct fips_frame *frame = &record->frame;
    struct fips_evidence *evidence = &record->evidence;
    frame->has_gpu_time = evidence->source == FIPS_GPU_BY_TIMESTAMPS && !evidence->lacks_gpu_time;
    add_swap_work(backlog, record);
    if (!frame->has_gpu_time) {
        struct fips_gpu_estimate estimate =
            fips_gaps_estimate(&backlog->gaps, backlog->catalog, frame, true);
        frame->gpu_ns = 0;
        fips_waits_settle_by_amount(frame, evidence, estimate.ns, estimate.has_drawing);
    } else {
        fips_gaps_remove(&backlog->gaps, backlog->catalog, frame, evidence);
        if (evidence->busy.count)
            fips_waits_settle(&backlog->waits, backlog->catalog, frame, evidence);
        else
            fips_waits_settle_by_amount(frame, evidence, (double)frame->gpu_ns, true);
    }
    fips_account_note_cost(frame);
}

static void release_oldest(struct fips_backlog *backlog)
{
    struct fips_record *record = record_at(backlog, backlog->oldest++);
    if ((record->awaited_spans || record->lacks_results) && !record->has_results)
        record->frame.timed = false;
    record->evidence.lacks_gpu_time |= record->awaited_spans > 0;
    if (!fips_gpu_is_software(record->evidence.source))
        settle_gpu_time(backlog, record);
    fips_stalls_settle(&backlog->stalls, &record->frame, &record->evidence.costs);
    backlog->pending_merges -= record->ends_startup;
    if (record->ends_startup)
        FIPS_TELL_SINKS(backlog->sinks, restart, record->wanted);
    backlog->pending_joins -= record->joins_next || record->is_provisional;
    if (record->joins_next)
        join(backlog, record_at(backlog, backlog->oldest), record);
    else if (record->wanted)
        FIPS_TELL_SINKS(backlog->sinks, frame, &record->frame);
    if (record->ends_startup && !backlog->pending_merges)
        fips_backlog_release_thumbnails(backlog, true);
    free_details(record);
    backlog->spares[backlog->spare_count++] =
        (struct fips_spare_cells){record->frame.cells, record->cell_capacity};
    record->frame.cells = NULL;
    record->frame.cell_count = record->cell_capacity = 0;
}

FIPS_EACH_FRAME struct fips_record *fips_backlog_advance(struct fips_backlog *backlog)
{
    const struct fips_frame *closed = &record_at(backlog, backlog->open)->frame;
    uint64_t end_ns = closed->start_ns + closed->duration_ns;
    backlog->gathers = backlog->may_gather && backlog->open >= UNBATCHED_FRAMES &&
                       backlog->open % BATCH_FRAMES && closed->duration_ns < short_frame_ns &&
                       end_ns - backlog->batch_start_ns < batch_ns;
    if (!backlog->gathers) {
        backlog->batch_start_ns = end_ns;
        fips_backlog_release(backlog, false);
    }
    struct fips_record *oldest = record_at(backlog, backlog->oldest);
    uint64_t waiting = fips_minus_or_zero(backlog->open - backlog->oldest, backlog->pending_joins);
    if (waiting >= FIPS_BACKLOG_FRAMES || backlog->open - backlog->oldest == FIPS_BACKLOG_RECORDS ||
        (waiting >= PATIENT_FRAMES && !backlog->gathers && !oldest->is_provisional &&
         closed->start_ns - oldest->frame.start_ns > patient_ns)) {
        oldest->frame.dropped_spans +=
            fips_minus_or_zero(oldest->awaited_spans, oldest->awaited_intervals);
        release_oldest(backlog);
    }
    struct fips_record *record = record_at(backlog, ++backlog->open);
    struct fips_spare_cells spare = backlog->spare_count ? backlog->spares[--backlog->spare_count]
                                                         : (struct fips_spare_cells){0};
    *record = (struct fips_record){.frame.cells = spare.cells, .cell_capacity = spare.capacity};
    return record;
}

FIPS_EACH_FRAME void fips_backlog_release(struct fips_backlog *backlog, bool all)
{
    while (backlog->oldest < backlog->open && (all || !backlog->gathers)) {
        const struct fips_record *oldest = record_at(backlog, backlog->oldest);
        if (!all && (oldest->awaited_spans || oldest->awaited_samples || oldest->is_provisional))
            return;
        release_oldest(backlog);
    }
}

void fips_backlog_free(struct fips_backlog *backlog)
{
    for (size_t i = 0; i < FIPS_COUNT(backlog->records); i++) {
        free(backlog->records[i].frame.cells);
        free_details(&backlog->records[i]);
    }
    for (size_t i = 0; i < backlog->spare_count; i++)
        free(backlog->spares[i].cells);
}
