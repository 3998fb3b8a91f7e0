/* A frame's account, divided further by what the driver was doing. */
#pragma once

#include "records/catalog.h"
#include "records/frame.h"

/* Where a frame's time went, without fips's own. These add up to it. */
enum fips_use {
    FIPS_USE_PROGRAM,
    FIPS_USE_PREEMPTED,
    FIPS_USE_SLEEP,
    FIPS_USE_DRIVER, /* all that the next four do not cover */
    FIPS_USE_COMPILE,
    FIPS_USE_FIRST_DRAW,
    FIPS_USE_UPLOAD,
    FIPS_USE_READBACK,
    FIPS_USE_GPU_WAIT,
    FIPS_USE_DISPLAY_WAIT,
    FIPS_USE_COUNT,
    FIPS_USE_GPU = FIPS_USE_COUNT /* as a cause only: the frame had more GPU work */
};

void fips_frame_uses(const struct fips_catalog *catalog, const struct fips_frame *frame,
                     double use_ns[FIPS_USE_COUNT]);

static inline double fips_loading_ns(const double use_ns[FIPS_USE_COUNT])
{
    return use_ns[FIPS_USE_COMPILE] + use_ns[FIPS_USE_FIRST_DRAW] + use_ns[FIPS_USE_UPLOAD];
}
