#include "model/totals.h"

#include <string.h>

#include "base/util.h"

static void add_frame_time(struct fips_totals *totals, const struct fips_catalog *catalog,
                           const struct fips_frame *frame)
{
    struct fips_frame_totals *sums = &totals->sums;
    if (!sums->frames++)
        sums->first_number = frame->number;
    sums->last_number = frame->number;
    sums->timed_frames += frame->timed;
    if (frame->number == 0)
        sums->startup_ns += frame->duration_ns;
    else
        fips_frame_times_add(frame->slowed ? &totals->slowed : &totals->undisturbed, catalog,
                             frame);
}

void fips_totals_add(struct fips_totals *totals, const struct fips_catalog *catalog,
                     const struct fips_frame *frame)
{
    for (size_t i = 0; i < frame->cell_count; i++) {
        const struct fips_cell *cell = &frame->cells[i];
        struct fips_estimate *estimate = &totals->rows[cell->row];
        if (!estimate->listed)
            totals->used[totals->used_count++] = cell->row;
        estimate->listed = true;
        fips_estimate_add(estimate, frame, cell, &catalog->rows[cell->row]);
    }

    if (frame->reading_count || (frame->timed && totals->tallies.count))
        fips_tallies_add(&totals->tallies, catalog, frame);

    struct fips_frame_totals *sums = &totals->sums;
    fips_counters_add(&sums->counters, &frame->counters);
    sums->cost_ns += frame->cost_ns;
    sums->dropped_spans += frame->dropped_spans;
    sums->merged_programs += frame->merged_programs;
    sums->merged_details += frame->merged_details;
    sums->methods[frame->method]++;
    memcpy(sums->memory.peak, frame->memory.peak, sizeof sums->memory.peak);
    if (frame->end == FIPS_END_EXIT && sums->frames)
        return;
    sums->duration_ns += frame->duration_ns;
    sums->ends[frame->end]++;
    sums->memory = frame->memory;
    add_frame_time(totals, catalog, frame);
}

void fips_totals_restart(struct fips_totals *totals)
{
    for (size_t i = 0; i < totals->used_count; i++)
        fips_estimate_restart(&totals->rows[totals->used[i]]);
    totals->used_count = 0;
    fips_tallies_restart(&totals->tallies, true);
    totals->sums = (struct fips_frame_totals){0};
    fips_frame_times_clear(&totals->undisturbed);
    fips_frame_times_clear(&totals->slowed);
}

void fips_totals_merge_startup(struct fips_totals *totals, bool keep)
{
    if (!keep) {
        for (size_t i = 0; i < totals->used_count; i++)
            totals->rows[totals->used[i]] = (struct fips_estimate){0};
        fips_tallies_restart(&totals->tallies, false);
        fips_totals_restart(totals);
        return;
    }
    for (size_t i = 0; i < totals->used_count; i++)
        fips_estimate_merge_startup(&totals->rows[totals->used[i]]);
    fips_tallies_outdate(&totals->tallies);
    totals->sums.frames = totals->sums.timed_frames = 0;
    totals->sums.startup_ns = totals->sums.duration_ns;
    memset(totals->sums.ends, 0, sizeof totals->sums.ends);
    memset(totals->sums.methods, 0, sizeof totals->sums.methods);
    fips_frame_times_clear(&totals->undisturbed);
    fips_frame_times_clear(&totals->slowed);
}

void fips_run_merge_startup(struct fips_run *run, bool keep)
{
    for (uint32_t row = 1; row <= run->catalog.last_row; row++)
        run->catalog.rows[row].first_frame = 0;
    fips_totals_merge_startup(&run->totals, keep);
}
