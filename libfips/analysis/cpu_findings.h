/* What the GL functions and the samples add to a report's findings. All texts are printable. */
#pragma once

#include "analysis/verdict.h"

/* ": step_world (world.c:210) 6.2 ms, ..." for the largest functions in `ms` of that thread's own
 * code. Nothing if the samples show none. */
void fips_name_functions(const struct fips_summary *summary,
                         const struct fips_listed_thread *thread, double ms,
                         struct fips_text *text);

/* " Region think (ai.lua:12) takes 6.2 ms.", if one that makes no GPU work can be a large part of
 * `ms` of the program's code. That is how a script names what samples cannot. */
void fips_name_region(const struct fips_summary *summary, const struct fips_listed_thread *thread,
                      double ms, struct fips_text *text);

/* Like the first, for the GL functions in `ms` of the driver's time. */
void fips_name_calls(const struct fips_summary *summary, double ms, struct fips_text *text);

/* Each of these writes a whole finding, and returns the milliseconds that it is about; or 0. */

/* A call that makes the CPU and the GPU take turns. */
double fips_find_stall(const struct fips_summary *summary, const struct fips_loads *loads,
                       struct fips_text *text);

/* Draws whose cost is in their number. */
double fips_find_small_draws(const struct fips_summary *summary, const struct fips_loads *loads,
                             struct fips_text *text);

/* Whether so many draws of so many primitives in all cost more to issue than to draw. */
bool fips_draws_are_small(double draws, double primitives);
