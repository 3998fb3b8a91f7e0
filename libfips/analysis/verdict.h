/* What limits the frame rate, from the frames' accounts. docs/frame-rate.md gives the rules. */
#pragma once

#include "analysis/summary.h"

/* Each ends with NULL. `bound` is the coarser verdict that JSON reports also carry. */
extern const char *const fips_limit_words[];
const char *fips_bound_word(enum fips_limit limit);

/* The frame times, the account and the GPU time must be there. */
enum fips_limit fips_limit_find(const struct fips_summary *summary);

/* There is evidence enough, and it shows no single limit. */
bool fips_parts_take_turns(const struct fips_summary *summary);

/* "limited by the GPU"; or why that is unknown, and what would settle it. */
void fips_limit_describe(const struct fips_summary *summary, struct fips_text *text);

/* Whether the driver's own thread is nearly always busy, and more so than the program. */
bool fips_driver_thread_is_limit(const struct fips_summary *summary);

/* Frames keep a rate, and are no shorter than any display's. */
bool fips_may_be_vsync(const struct fips_summary *summary);
