/* Where finished frames go: the whole-run totals, the live table and the capture. All calls need
 * the process lock. */
#pragma once

#include "model/frame.h"

void fips_sinks_start(void);
void fips_sinks_frame(const struct fips_frame *frame);

/* See fips_totals_merge_startup. */
void fips_sinks_merge_startup(bool keep);

/* Prints the final report, unless a launcher will. */
void fips_sinks_stop(void);
