/* Groups the driver's performance warnings, and ties them to rows. */
#pragma once

#include <stdint.h>

struct fips_recorder;

/* Any thread may call this. `row` is that of the call in progress, or 0. */
void fips_recorder_add_warning(struct fips_recorder *recorder, const char *message, uint32_t row);

/* Sends the final counts. Needs the lock. */
void fips_warnings_stop(struct fips_recorder *recorder);
