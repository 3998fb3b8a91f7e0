/* Before and after a buffer swap, which may come with no context current. */
#pragma once

#include "gl/intercept/call.h"

void fips_frame_swapping(struct fips_call *call);
void fips_frame_swapped(struct fips_call *call, uintptr_t window, bool succeeded);
