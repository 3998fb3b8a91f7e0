/* Answers `fips ctl` and `fips top` (docs/control.md). Called only with --control, and with the
 * process lock. */
#pragma once

#include <stdint.h>

void fips_control_start(void);

/* Between two frames. Never waits. */
void fips_control_serve(uint64_t next_frame, uint64_t now_ns);

void fips_control_stop(void);

/* In the child of a fork, without the lock. */
void fips_control_forget(void);
