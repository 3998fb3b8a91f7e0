/* Where finished frames go: the whole-run totals, the live table and the capture. All calls need
 * the process lock. */
#pragma once

#include "profile/frame.h"

void fips_sinks_start(void);
void fips_sinks_frame(const struct fips_frame *frame);

/* See fips_totals_fold. */
void fips_sinks_fold(bool keep);

/* Prints the final report, unless a launcher will. */
void fips_sinks_stop(void);
