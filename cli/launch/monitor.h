/* The launcher's side of --monitor: a thread that samples each process as its periods end, and
 * writes the lines, so that no render thread waits for /proc, /sys or NVML. */
#pragma once

#include "launch/outputs.h"
#include "launch/session.h"

struct monitor;

/* Call before the program starts. NULL if there is nothing to do, or no way: then each process
 * does the work itself. */
struct monitor *monitor_start(const struct session *session, const struct fips_settings *settings,
                              const struct outputs *outputs);

/* Call once the session is closed. Writes what is left. Accepts NULL. */
void monitor_stop(struct monitor *monitor);
