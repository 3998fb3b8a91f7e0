/* Call stacks, kept as offsets into modules. Turning them into lines is the fips command's job. */
#pragma once

#include "gl/state/state.h"

/* Loads the unwinder and finds the program now, not in a frame or a sandbox. Hold no lock. */
void fips_sites_prepare(char program_path[PATH_MAX]);

/* The row for those calls of row `base` that have this call stack, from `caller` outwards. 0 if the
 * catalog is full. */
uint32_t fips_site_row(struct fips_gl_state *state, uint32_t base, const void *caller);
