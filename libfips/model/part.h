/* Some frames of a run, such as those between --start and --end. A part has totals of its own, in
 * the segments of the whole run, whose prices it uses (prices.h). */
#pragma once

#include "model/run.h"

/* In place of fips_run_add, for every frame of the run. */
void fips_part_add(struct fips_totals *part, struct fips_run *run, const struct fips_frame *frame,
                   bool is_in_part);

/* Follows fips_run_merge_startup. `keep` says whether frame 0 is in the part. */
void fips_part_merge_startup(struct fips_totals *part, const struct fips_run *run, bool keep);

/* Before a frame is added to a part, and after it was to the whole: only that knows first uses
 * and recent shares. */
void fips_part_prepare(struct fips_totals *part, const struct fips_run *run,
                       const struct fips_frame *frame);
