/* Makes the sinks that the settings ask for, and gives them to the recorder. */
#pragma once

#include "gl/measure/hw_counters/selection.h"
#include "sinks/analysis.h"
#include "sinks/control/control.h"
#include "sinks/monitor.h"

/* Set the launcher, and zero the rest. */
struct fips_process_sinks {
    struct fips_launcher launcher;
    struct fips_own_analysis analysis;
    struct fips_capture capture;
    struct fips_monitor monitor;
    struct fips_control control;
    struct fips_schedule schedule;
};

/* Starts the recorder too. The run's catalog must describe the process by now. */
void fips_sinks_start(struct fips_process_sinks *sinks, struct fips_recorder *recorder,
                      struct fips_run *run, struct fips_hw_counter_selection *selection);

/* In the child of a fork, without the lock: closes the inherited descriptors. Nothing else is read,
 * since another thread may have left it half changed. */
void fips_sinks_forget(struct fips_process_sinks *sinks);
