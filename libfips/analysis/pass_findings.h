/* Findings on how the frame is built. Their texts are printable. */
#pragma once

#include "analysis/summary.h"

/* The effect of that rank by time, from 0, as "7 passes feed only composite, and take 4.1 ms, 44%
 * of the GPU time: blur.frag and bright.frag." Returns its time, or 0 if there is none worth
 * naming. */
double fips_find_effect(const struct fips_summary *summary, size_t rank, struct fips_text *text);

/* Likewise for the most expensive pass that nothing reads. */
double fips_find_unused_pass(const struct fips_summary *summary, struct fips_text *text);
