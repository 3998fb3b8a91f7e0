/* Shared with wrappers/lanes.inc. */
#pragma once

#define FIPS_LANE_BYTES 32
