/*
 * The frame records that the sinks have not seen yet: the open one, and closed ones that await GPU
 * results. Records leave in order. All calls need the recorder's lock.
 */
#pragma once

#include "base/map.h"
#include "recorder/gaps.h"
#include "recorder/names.h"
#include "recorder/sink.h"
#include "recorder/stalls.h"
#include "recorder/swap_work.h"
#include "recorder/waits.h"
#include "records/catalog.h"

enum {
    FIPS_BACKLOG_FRAMES = 64,
    FIPS_BACKLOG_RECORDS = 3 * FIPS_BACKLOG_FRAMES /* one frame may be in several */
};

struct fips_record {
    struct fips_frame frame;
    size_t cell_capacity, span_capacity;
    struct fips_map readings; /* row and slot -> 1 + index in the frame */
    uint64_t awaited_spans, awaited_samples;
    uint64_t awaited_intervals; /* part of awaited_spans */
    struct fips_evidence evidence;
    bool has_results, lacks_results;
    bool is_provisional; /* ended by a flush or a wait, in case the swap never comes */
    bool joins_next;     /* it did come */
    bool wanted;         /* within --start and --end */
    bool ends_startup;   /* the frames before it turned out to be its beginning */
};

/* Valid when zeroed, but for the first three. Records are numbered from 0, apart from frames, which
 * may be renumbered. */
struct fips_backlog {
    struct fips_recorder *recorder;
    const struct fips_sinks *sinks;
    const struct fips_catalog *catalog;
    uint64_t oldest, open;
    unsigned pending_merges;
    unsigned pending_joins; /* records that are provisional, or join the next */
    struct fips_thumbnail
        *thumbnails; /* held back while a merge is pending, which would void them */
    bool may_gather; /* nobody is waiting for each frame as it ends */
    bool gathers;    /* until the open frame ends */
    uint64_t batch_start_ns;
    const struct fips_record *indexed;
    struct fips_record records[FIPS_BACKLOG_RECORDS + 1];
    /* The cells of records that have left. The latest are reused first, so few are ever made. */
    struct fips_spare_cells {
        struct fips_cell *cells;
        size_t capacity;
    } spares[FIPS_BACKLOG_RECORDS + 1];
    size_t spare_count;
    uint32_t cell_of_row[FIPS_MAX_ROWS];
    uint16_t cpu_cell_of_name[FIPS_MAX_NAMES];
    struct fips_gaps gaps;
    struct fips_swap_work swap_work;
    struct fips_waits waits;
    struct fips_stalls stalls;
};

/* NULL once it has left. */
struct fips_record *fips_backlog_find(struct fips_backlog *backlog, uint64_t number);

/* Adds to the record's cell for that row. */
void fips_backlog_add_cell(struct fips_backlog *backlog, struct fips_record *record,
                           const struct fips_cell *cell);

/* Likewise for a GL function or a region. Past the cap, it is lost. */
void fips_backlog_add_cpu_cell(struct fips_backlog *backlog, struct fips_record *record,
                               const struct fips_cpu_cell *cell);

/* Appends as many as fit, and counts the rest. Returns the index of the first. */
uint32_t fips_record_add_spans(struct fips_record *record, const struct fips_frame_span *spans,
                               size_t count);

/* Adds to the reading of that row and slot. Past the cap, its calls are left to be estimated. */
void fips_record_add_reading(struct fips_record *record, const struct fips_reading *reading);

/* Takes the thumbnail over. */
void fips_backlog_add_thumbnail(struct fips_backlog *backlog, struct fips_thumbnail *thumbnail);

/* Frees those that are held back. With `send`, the sinks get them first. */
void fips_backlog_release_thumbnails(struct fips_backlog *backlog, bool send);

/* Closes the open record and returns the next, empty one. */
struct fips_record *fips_backlog_advance(struct fips_backlog *backlog);

/* Passes finished records to the sinks; with `all`, every closed one. */
void fips_backlog_release(struct fips_backlog *backlog, bool all);

void fips_backlog_free(struct fips_backlog *backlog);
