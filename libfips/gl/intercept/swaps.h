/* Before and after a buffer swap, which may come with no context current. */
#pragma once

#include "gl/intercept/call.h"

void fips_frame_swapping(struct fips_call *call);
void fips_frame_swapped(struct fips_call *call, uintptr_t window, bool succeeded);

/* A negative interval asks for the same rate, and lets late frames tear. */
void fips_swap_interval_set(int interval);
