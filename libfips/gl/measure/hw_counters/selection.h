/* Which counters the process is to measure: --counters, until `fips ctl enable` says otherwise. */
#pragma once

#include <limits.h>

#include "gl/driver/hw_counters/list.h"

struct fips_context;

/* The recorder's lock guards it, but for `generation`. */
struct fips_hw_counter_selection {
    char names[PATH_MAX];
    _Atomic unsigned generation;        /* 0 until something is selected; grows with each change */
    struct fips_hw_counter_list widest; /* of the context that offers most */
};

void fips_hw_counter_selection_init(struct fips_hw_counter_selection *selection, const char *names);

/* The context must be current. */
void fips_hw_counters_list(struct fips_context *context, struct fips_hw_counter_list *available);

/* With --control, for each new context while it is current: notes what it offers. */
void fips_hw_counter_selection_widen(struct fips_hw_counter_selection *selection,
                                     struct fips_context *context);

/* For struct fips_control_counters, with the selection as their data. */
void fips_hw_counter_selection_describe(void *data, struct fips_text *out);
bool fips_hw_counter_selection_enable(void *data, const char *names, struct fips_text *why);
