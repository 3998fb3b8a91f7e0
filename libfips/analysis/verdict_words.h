/* The verdict in sentences, which every kind of report shares. All are printable. */
#pragma once

#include "analysis/summary.h"

/* "Holds 60 fps (vsync) with 6.9 ms to spare, but missed 14 frames." */
void fips_verdict_describe(const struct fips_summary *summary, struct fips_text *text);

/* "Busy in each 16.7 ms: thread "game" 9.8, GPU 5.0, render thread 2.1." Nothing without a verdict.
 */
void fips_loads_describe(const struct fips_summary *summary, struct fips_text *text);

/* "Left out: 3.00 s stopped, as by Ctrl-Z." Nothing if no time was. */
void fips_left_out_describe(const struct fips_summary *summary, struct fips_text *text);

/* In a few words: "paced by vsync", or "limit: gpu". */
void fips_verdict_abridge(const struct fips_summary *summary, struct fips_text *text);

/* Of a catalog that has one. Not yet printable. */
void fips_hang_describe(const struct fips_catalog *catalog, struct fips_text *text);

/* A row's title, and its shader's label, description or hash. Not yet printable. */
void fips_hang_name_row(const struct fips_catalog *catalog, uint32_t row, struct fips_text *text);
