#include "analysis/live_table.h"

#include "base/clock.h"

struct fips_table_style fips_table_style_for(const struct fips_settings *settings, bool whole_run,
                                             bool colour)
{
    size_t lines = whole_run ? FIPS_FINAL_LINES : FIPS_LIVE_LINES;
    return (struct fips_table_style){.view.by = settings->by,
                                     .whole_run = whole_run,
                                     .colour = colour,
                                     .details = whole_run && settings->verbose,
                                     .max_lines = settings->verbose ? 0 : lines};
}

bool fips_live_table_add(struct fips_totals *totals, const struct fips_settings *settings,
                         const struct fips_catalog *catalog, const struct fips_frame *frame)
{
    if (frame->end == FIPS_END_EXIT)
        return false;
    fips_totals_add_latest(totals, catalog, frame);
    if (fips_frame_may_be_loading(frame))
        return false;
    if (settings->period)
        return totals->sums.frames >= settings->period;
    /* The first swap may be only a call away, and the table would say that there are none. */
    if (frame->number == 0 && frame->end < FIPS_END_SWAP)
        return false;
    return (double)totals->sums.duration_ns >= settings->interval_s * FIPS_SECOND;
}
