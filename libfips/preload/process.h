/* The life of libfips in a process: loaded, started by the first context, forked, exiting. */
#pragma once

#include "model/totals.h"
#include "runtime/settings.h"

#pragma GCC visibility push(hidden)
/* Fixed once fips_process_start has succeeded. The run's contents need the process lock. */
extern struct fips_settings fips_settings;
extern struct fips_run *fips_run;
extern uint64_t fips_clock_cost_ns;
#pragma GCC visibility pop

/* Starts profiling if it has not started. False if that is impossible. */
bool fips_process_start(const char *renderer);

/* Guards the catalog, the recorder and the sinks. It is taken last, after a share group's or the
 * registry's, and never held across a GL call. */
void fips_process_lock(void);
void fips_process_unlock(void);
