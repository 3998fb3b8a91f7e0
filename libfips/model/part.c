#include "model/part.h"

#include <string.h>

/* The run's latest segment whose order is at most that. */
static unsigned segment_up_to(const struct fips_totals *whole, uint64_t order)
{
    const struct fips_segment *found = NULL;
    FIPS_EACH_SEGMENT (index, whole->used_segments) {
        const struct fips_segment *segment = &whole->segments[index];
        if (segment->order <= order && (!found || segment->order > found->order))
            found = segment;
    }
    return found ? (unsigned)(found - whole->segments) : 0;
}

/* A run only ever merges a segment into the one before it. */
static void follow_merges(struct fips_totals *part, const struct fips_run *run)
{
    FIPS_EACH_SEGMENT (index, part->used_segments) {
        if (run->totals.used_segments >> index & 1 &&
            run->totals.segments[index].order == part->segments[index].order)
            continue;
        unsigned into = segment_up_to(&run->totals, part->segments[index].order);
        if (into != index)
            fips_totals_merge_segments(part, &run->catalog, into, index);
        part->segments[into].order = run->totals.segments[into].order;
    }
}

static void follow_judgements(struct fips_totals *part, const struct fips_totals *whole)
{
    FIPS_EACH_SEGMENT (index, part->used_segments) {
        struct fips_segment *own = &part->segments[index];
        const struct fips_segment *segment = &whole->segments[index];
        own->order = segment->order;
        own->is_lead_in = segment->is_lead_in;
        own->is_candidate = segment->is_candidate;
        memcpy(own->mark, segment->mark, sizeof own->mark);
        if (!segment->hitches.count)
            own->hitches.count = 0;
    }
}

void fips_part_prepare(struct fips_totals *part, const struct fips_run *run,
                       const struct fips_frame *frame)
{
    part->strata.is_part = true;
    for (size_t i = 0; i < frame->cell_count; i++) {
        uint32_t row = frame->cells[i].row, pool = fips_pool_of(&run->catalog.rows[row]);
        part->strata.recent_shares[row] = run->totals.strata.recent_shares[row];
        part->strata.first_frames[pool] = run->totals.strata.first_frames[pool];
    }
}

void fips_part_add(struct fips_totals *part, struct fips_run *run, const struct fips_frame *frame,
                   bool is_in_part)
{
    part->usual = run->totals.usual;
    fips_run_add(run, frame);
    follow_merges(part, run);
    if (is_in_part) {
        double use_ns[FIPS_USE_COUNT];
        unsigned latest = segment_up_to(&run->totals, UINT64_MAX);
        fips_frame_uses(&run->catalog, frame, use_ns);
        fips_part_prepare(part, run, frame);
        fips_totals_add_to(part, latest, run->scene ? run->scene - 1 : latest, &run->catalog, frame,
                           use_ns);
    }
    follow_judgements(part, &run->totals);
}

void fips_part_merge_startup(struct fips_totals *part, const struct fips_run *run, bool keep)
{
    fips_totals_merge_startup(part, &run->catalog, false);
    part->used_segments = 0;
    if (!keep)
        return;
    /* All that came so far is frame 0, also what its old number had left out of the part. */
    fips_totals_copy(part, &run->totals);
    memcpy(part->strata.of_row, run->totals.strata.of_row, sizeof part->strata.of_row);
}
