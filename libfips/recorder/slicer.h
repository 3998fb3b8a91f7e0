/* Follows the plan through one context's frame: says at each change of row whether to time it. */
#pragma once

#include "recorder/counts.h"
#include "recorder/plan.h"

struct fips_slicer {
    uint32_t row;
    uint32_t countdown; /* changes of row until the slice begins or ends */
    int32_t span_calls; /* after so many calls, a row counts as changed even if it is not */
    int32_t calls_left; /* of those; the wrappers' fast path counts it down too */
    bool in_slice;
    bool wants;            /* the row is to be timed */
    bool is_held;          /* its owner needs draws to come through the full wrapper */
    uint32_t frame;        /* counts this context's frames */
    struct fips_plan plan; /* its allowances run down */
    const struct fips_catalog *catalog;
    struct fips_pool_history *history; /* by pool */
};

/* False when out of memory. */
bool fips_slicer_init(struct fips_slicer *slicer, const struct fips_catalog *catalog);
void fips_slicer_free(struct fips_slicer *slicer);

void fips_slicer_begin_frame(struct fips_slicer *slicer, const struct fips_plan *plan);

void fips_slicer_turn(struct fips_slicer *slicer);
void fips_slicer_meet(struct fips_slicer *slicer, struct fips_counts *counts, uint32_t row);

/* The next GPU work belongs to that row. Returns its cell. */
static inline struct fips_cell *fips_slicer_enter(struct fips_slicer *slicer,
                                                  struct fips_counts *counts, uint32_t row)
{
    struct fips_cell *cell = &counts->tables->cells[row];
    if (FIPS_UNLIKELY(!cell->row))
        fips_slicer_meet(slicer, counts, row);
    if (row != slicer->row) {
        slicer->row = row;
        slicer->calls_left = slicer->span_calls;
        counts->changes++;
        if (FIPS_UNLIKELY(!--slicer->countdown))
            fips_slicer_turn(slicer);
    }
    slicer->wants = slicer->in_slice | cell->seeks;
    return cell;
}

/* Before entering the row for a call. True if that call has to begin a new span of the same row. */
static inline bool fips_slicer_count_call(struct fips_slicer *slicer, struct fips_counts *counts,
                                          uint32_t row)
{
    bool is_full = row == slicer->row && --slicer->calls_left <= 0;
    if (is_full) {
        slicer->row = 0;
        /* One long row must not spend on flushes all that there is for finding new ones. */
        counts->tables->cells[row].seeks = false;
    }
    return is_full;
}

/* Whether the slice holds the current row, or begins with the next. */
static inline bool fips_slicer_is_at_slice(const struct fips_slicer *slicer)
{
    return slicer->in_slice || slicer->countdown == 1;
}

/* Before opening a span for a row that it wants. False if the frame has had all that it may. */
bool fips_slicer_spend(struct fips_slicer *slicer);
