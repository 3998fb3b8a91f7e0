/* Call stacks, kept as offsets into modules. Turning them into lines is the fips command's job. */
#pragma once

#include "gl/intercept/context.h"

/* If stacks are wanted, loads the unwinder now, and not in a frame or a sandbox. Hold no lock. */
void fips_sites_prepare(void);

/* The part of row `base` that belongs to the stack above `caller`; 0 if there is no room. */
uint32_t fips_site_row(struct fips_context *context, uint32_t base, const void *caller);
