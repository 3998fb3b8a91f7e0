#include "recorder/slicer.h"

/* A pool (records/catalog.h) is sought until it has been timed in its first frame and three more,
 * and whenever it comes back after a while: chance would miss a rare, expensive draw. */
enum {
    FRAMES_TO_KNOW = 4,
    RARE_GAP_FRAMES = 8
};

struct fips_pool_history {
    uint32_t used_in, timed_in; /* the latest frames */
    uint8_t timed_frames;
    bool is_sought; /* in the frame where it was last used */
};

bool fips_slicer_init(struct fips_slicer *slicer, const struct fips_catalog *catalog)
{
    *slicer = (struct fips_slicer){
        .catalog = catalog, .history = fips_pages_create(FIPS_MAX_POOLS * sizeof *slicer->history)};
    return slicer->history;
}

void fips_slicer_free(struct fips_slicer *slicer)
{
    fips_pages_destroy(slicer->history, FIPS_MAX_POOLS * sizeof *slicer->history);
}

FIPS_EACH_FRAME void fips_slicer_begin_frame(struct fips_slicer *slicer,
                                             const struct fips_plan *plan)
{
    slicer->plan = *plan;
    slicer->frame++;
    slicer->row = 0;
    slicer->span_calls = INT32_MAX;
    slicer->in_slice = false;
    slicer->countdown = plan->timed ? plan->slice * plan->slice_spans + 1 : UINT32_MAX;
}

void fips_slicer_turn(struct fips_slicer *slicer)
{
    const struct fips_plan *plan = &slicer->plan;
    slicer->in_slice = plan->timed && (!slicer->in_slice || plan->slices == 1);
    slicer->countdown = plan->slices <= 1
                            ? UINT32_MAX
                            : plan->slice_spans * (slicer->in_slice ? 1 : plan->slices - 1);
}

static struct fips_pool_history *history_of(const struct fips_slicer *slicer, uint32_t row)
{
    return &slicer->history[fips_pool_of(&slicer->catalog->rows[row])];
}

FIPS_EACH_FRAME void fips_slicer_meet(struct fips_slicer *slicer, struct fips_counts *counts,
                                      uint32_t row)
{
    struct fips_pool_history *history = history_of(slicer, row);
    if (history->used_in != slicer->frame)
        history->is_sought = history->timed_frames < FRAMES_TO_KNOW ||
                             slicer->frame - history->used_in > RARE_GAP_FRAMES;
    history->used_in = slicer->frame;
    fips_cell_set_sought(fips_counts_cell(counts, row),
                         history->is_sought && slicer->plan.sought_spans);
}

bool fips_slicer_spend(struct fips_slicer *slicer)
{
    uint32_t *allowance = slicer->in_slice ? &slicer->plan.most_spans : &slicer->plan.sought_spans;
    if (!*allowance) {
        if (slicer->in_slice)
            slicer->countdown = UINT32_MAX;
        return slicer->wants = slicer->in_slice = false;
    }
    --*allowance;
    if (!slicer->plan.sought_spans && slicer->in_slice)
        return true;
    struct fips_pool_history *history = history_of(slicer, slicer->row);
    history->timed_frames +=
        history->timed_in != slicer->frame && history->timed_frames < FRAMES_TO_KNOW;
    history->timed_in = slicer->frame;
    return true;
}
