/* CPU and GPU usage, a period at a time. Called only with --monitor, and with the process lock. */
#pragma once

#include "model/frame.h"
#include "recorder/sampler.h"

void fips_monitor_start(void);

/* A recorded frame begins. May ask for it to be timed after all. */
struct fips_plan fips_monitor_frame_begins(struct fips_plan plan, uint64_t number, uint64_t now_ns);

/* A recorded frame has its results, and is in the run's totals. */
void fips_monitor_frame(const struct fips_frame *frame);

/* See fips_totals_merge_startup. */
void fips_monitor_merge_startup(bool keep);

void fips_monitor_stop(void);

/* In the child of a fork, without the lock. */
void fips_monitor_forget(void);
