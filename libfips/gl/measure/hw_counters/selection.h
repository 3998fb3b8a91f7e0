/* Which counters the process is to measure: --counters, until `fips ctl enable` says otherwise. */
#pragma once

#include <limits.h>

#include "gl/driver/hw_counters/list.h"

struct fips_context;

/* The context must be current. */
void fips_hw_counters_list(struct fips_context *context, struct fips_hw_counter_list *available);

/* For each new context, while it is current. */
void fips_hw_counters_meet(struct fips_context *context);

/* 0 until something has been selected; then it changes with the selection. */
unsigned fips_hw_counters_generation(void);

/* Returns the generation of what it copied. */
unsigned fips_hw_counters_selected(char names[PATH_MAX]);

/* These need the process lock. They go by the context that offers most. */
void fips_hw_counters_describe(struct fips_text *out); /* as fips_hw_counter_list_describe */

/* "" selects none. On false nothing changes, and `why` has the reason. */
bool fips_hw_counters_enable(const char *names, struct fips_text *why);
