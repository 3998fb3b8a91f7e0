/* The control requests that begin experiments and fetch their results (docs/reference/control.md).
 * Each appends the reply's further members to `keys`, or the reason for failing to `complaint`. */
#pragma once

#include "sinks/experiments/schedule.h"

void fips_control_ask_why(struct fips_schedule *schedule, struct fips_text *keys,
                          struct fips_text *complaint);
void fips_control_ask_trial(struct fips_schedule *schedule, const char *request,
                            struct fips_text *keys, struct fips_text *complaint);

/* Of the trial with that number, or of "why". */
void fips_control_fetch_results(const struct fips_schedule *schedule, const char *what,
                                struct fips_text *keys, struct fips_text *complaint);
