/* What one context has counted since it last handed over to the recorder. Needs no lock. */
#pragma once

#include "model/catalog.h"
#include "model/frame.h"
#include "recorder/cost_model.h"

struct fips_part_tables {
    uint32_t used[FIPS_MAX_ROWS];
    struct fips_cell cells[FIPS_MAX_ROWS]; /* by row; in use once its `row` is set */
};

struct fips_part {
    struct fips_part_tables *tables;
    size_t used_count;
    union fips_counters counters;
    enum fips_method method;
    uint64_t changes;
    struct fips_blame links, first_draws;
    uint64_t spans, awaited_spans, awaited_samples, dropped_spans;
    uint64_t timing_ns, waited_ns; /* as in struct fips_frame_cost */
    uint64_t frame_end_ns;         /* what ending the last frame took */
    uint64_t full_calls, quick_calls, clock_reads;
    const struct fips_frame_span *timeline; /* with --timeline; borrowed until the hand-over */
    uint64_t timeline_count, timeline_omitted;
};

bool fips_part_init(struct fips_part *part);
void fips_part_free(struct fips_part *part);
void fips_part_clear(struct fips_part *part);

/* Adds what fips has cost during the part. */
void fips_part_add_cost(const struct fips_part *part, uint64_t clock_cost_ns,
                        struct fips_frame_cost *cost);

/* Valid until the part is cleared. */
static inline struct fips_cell *fips_part_cell(struct fips_part *part, uint32_t row)
{
    struct fips_cell *cell = &part->tables->cells[row];
    if (!cell->row)
        cell->row = part->tables->used[part->used_count++] = row;
    return cell;
}
