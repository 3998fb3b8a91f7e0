/* Follows the plan through one context's frame: says at each change of row whether to time it. */
#pragma once

#include "recorder/part.h"
#include "recorder/plan.h"

struct fips_slicer {
    uint32_t row;
    uint32_t countdown; /* changes of row until the slice begins or ends */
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
void fips_slicer_meet(struct fips_slicer *slicer, struct fips_part *part, uint32_t row);

/* The next GPU work belongs to that row. Returns its cell. */
static inline struct fips_cell *fips_slicer_enter(struct fips_slicer *slicer,
                                                  struct fips_part *part, uint32_t row)
{
    struct fips_cell *cell = &part->tables->cells[row];
    if (FIPS_UNLIKELY(!cell->row))
        fips_slicer_meet(slicer, part, row);
    if (row != slicer->row) {
        slicer->row = row;
        part->changes++;
        if (FIPS_UNLIKELY(!--slicer->countdown))
            fips_slicer_turn(slicer);
    }
    slicer->wants = slicer->in_slice | cell->sought;
    return cell;
}

/* Whether the slice holds the current row, or begins with the next. */
static inline bool fips_slicer_is_at_slice(const struct fips_slicer *slicer)
{
    return slicer->in_slice || slicer->countdown == 1;
}

/* Before opening a span for a row that it wants. False if the frame has had all that it may. */
bool fips_slicer_spend(struct fips_slicer *slicer);
