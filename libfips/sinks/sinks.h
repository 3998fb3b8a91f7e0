/* Where finished frames go: the whole-run totals, the live table and the capture. */
#pragma once

#include "recorder/sink.h"

extern const struct fips_sink_calls fips_all_sinks;

void fips_sinks_start(void);
