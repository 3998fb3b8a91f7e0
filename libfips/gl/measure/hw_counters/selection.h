/* Which counters the process is to measure: --counters, until `fips ctl enable` says otherwise. */
#pragma once

#include <limits.h>

#include "gl/driver/hw_counters/offer.h"

struct fips_context;

/* The context must be current. */
void fips_meters_offer_of(struct fips_context *context, struct fips_offer *offer);

/* For each new context, while it is current. */
void fips_meters_meet(struct fips_context *context);

/* 0 until something has been selected; then it changes with the selection. */
unsigned fips_meters_generation(void);

/* Returns the generation of what it copied. */
unsigned fips_meters_selected(char names[PATH_MAX]);

/* These need the process lock. They go by the context that offers most. */
void fips_meters_describe(struct fips_text *out); /* as fips_offer_describe */

/* "" selects none. On false nothing changes, and `why` has the reason. */
bool fips_meters_enable(const char *names, struct fips_text *why);
