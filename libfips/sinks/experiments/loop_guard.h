/* Rewrites a shader so that its loops end after so many turns in all. A trial runs that first, with
 * ever more turns: a loop that never ends would hang the GPU, and the program with it. */
#pragma once

#include "base/text.h"

/* The int uniform that holds the limit. */
#define FIPS_TURNS_UNIFORM "fips_most_turns"

/* Appends the guarded source to `guarded`, and to `lines` the numbers of those that begin a loop.
 */
void fips_loops_guard(const char *source, struct fips_text *guarded, struct fips_text *lines);
