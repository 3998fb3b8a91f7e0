/* Which counters the process is to measure: --counters, until `fips ctl enable` says otherwise. */
#pragma once

#include <limits.h>

#include "gl/driver/hw_counters/list.h"
#include "gl/state/state.h"

/* The recorder's lock guards it, but for the atomic members. */
struct fips_hw_counter_selection {
    char names[PATH_MAX];
    _Atomic unsigned generation;        /* 0 until something is selected; grows with each change */
    struct fips_hw_counter_list widest; /* of the context that has the most */
    _Atomic unsigned warned_generation; /* the last whose unknown names have been reported */
    atomic_bool vendors_are_taken;      /* the program uses the vendor's counters itself */
};

void fips_hw_counter_selection_init(struct fips_hw_counter_selection *selection, const char *names);

/* The context must be current. */
void fips_hw_counters_list(struct fips_gl_state *state, struct fips_hw_counter_list *list);

/* With --control, for each new context while it is current: notes which counters it has. */
void fips_hw_counter_selection_widen(struct fips_hw_counter_selection *selection,
                                     struct fips_gl_state *state);

/* For struct fips_control_counters, with the selection as their data. */
void fips_hw_counter_selection_describe(void *data, struct fips_text *out);
bool fips_hw_counter_selection_enable(void *data, const char *names, struct fips_text *why);
