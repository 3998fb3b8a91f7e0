/* Call stacks, kept as offsets into modules. Turning them into lines is the fips command's job. */
#pragma once

#include "gl/state/scopes/unwind.h"
#include "gl/state/state.h"

struct fips_site_tools {
    struct fips_unwinder unwinder;
    char program_path[PATH_MAX];
};

/* Loads the unwinder and finds the program now, not in a frame or a sandbox. Hold no lock. */
void fips_sites_prepare(struct fips_site_tools *tools);

/* The row for those calls of row `base` that have this call stack, from `caller` outwards. 0 if the
 * catalog is full. */
uint32_t fips_site_row(struct fips_gl_state *state, uint32_t base, const void *caller);
