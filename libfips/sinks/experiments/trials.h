/* Turns the requests of --try and `fips ctl try` into studies. These need the recorder's lock. */
#pragma once

#include "sinks/experiments/schedule.h"

/* Reads the files that have been saved again. */
void fips_trials_poll_files(struct fips_schedule *schedule);

/* Begins a trial for each edit whose shader the scene has. Returns whether a later call might begin
 * more. */
bool fips_trials_begin_waiting(struct fips_schedule *schedule);
