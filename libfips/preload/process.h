/* The life of libfips in a process: loaded, started by the first context, forked, exiting. */
#pragma once

#include "model/totals.h"
#include "recorder/recorder.h"

#pragma GCC visibility push(hidden)
/* Fixed once fips_process_start has succeeded. The run's contents need the process lock. */
extern struct fips_settings fips_settings;
extern struct fips_run *fips_run;
extern struct fips_recorder *fips_the_recorder;
extern struct fips_hw_counter_selection fips_hw_counter_selection;
extern uint64_t fips_clock_cost_ns;
#pragma GCC visibility pop

/* Starts profiling if it has not started. False if that is impossible. */
bool fips_process_start(const char *renderer);
