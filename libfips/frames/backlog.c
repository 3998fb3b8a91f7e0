#include "frames/backlog.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "output/messages.h"
#include "output/sinks.h"

/* A context that is not current again cannot be asked for its results. Slow programs stop waiting
 * for it sooner, or their reports would lag by a minute. */
enum {
    PATIENT_FRAMES = 16
};
static const uint64_t patient_ns = 2 * FIPS_SECOND;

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

void fips_backlog_add_cell(struct fips_backlog *backlog, struct fips_record *record,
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

static void release_oldest(struct fips_backlog *backlog)
{
    struct fips_record *record = record_at(backlog, backlog->oldest++);
    if ((record->awaited_spans || record->lacks_results) && !record->has_results)
        record->frame.timed = false;
    if (record->folds)
        fips_sinks_fold(record->wanted);
    if (record->wanted)
        fips_sinks_frame(&record->frame);
    free(record->frame.spans);
    record->frame.spans = NULL;
    /* A frame with very many rows must not leave every record that large. */
    if (record->cell_capacity > 4096) {
        free(record->frame.cells);
        record->frame.cells = NULL;
        record->cell_capacity = 0;
    }
}

struct fips_record *fips_backlog_advance(struct fips_backlog *backlog)
{
    const struct fips_frame *closed = &record_at(backlog, backlog->open)->frame;
    struct fips_record *oldest = record_at(backlog, backlog->oldest);
    uint64_t waiting = backlog->open - backlog->oldest;
    if (waiting == FIPS_BACKLOG_FRAMES ||
        (waiting >= PATIENT_FRAMES && closed->start_ns - oldest->frame.start_ns > patient_ns)) {
        oldest->frame.dropped_spans += oldest->awaited_spans;
        release_oldest(backlog);
    }
    struct fips_record *record = record_at(backlog, ++backlog->open);
    *record = (struct fips_record){.frame.cells = record->frame.cells,
                                   .cell_capacity = record->cell_capacity};
    return record;
}

void fips_backlog_release(struct fips_backlog *backlog, bool all)
{
    while (backlog->oldest < backlog->open &&
           (all || !record_at(backlog, backlog->oldest)->awaited_spans))
        release_oldest(backlog);
}

void fips_backlog_free(struct fips_backlog *backlog)
{
    for (size_t i = 0; i < FIPS_COUNT(backlog->records); i++) {
        free(backlog->records[i].frame.cells);
        free(backlog->records[i].frame.spans);
    }
}
