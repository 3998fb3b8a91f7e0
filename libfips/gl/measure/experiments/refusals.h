/* Whether the program could tell if a draw were repeated now. These need an entered kit. */
#pragma once

#include "gl/measure/origins.h"
#include "sinks/experiments/schedule.h"

/* Whether we may draw, blit and wait at all. */
enum fips_refusal fips_refusal_of_moment(const struct fips_kit *kit);

/* Whether the draw that is about to run changes anything that has no private copy. */
enum fips_refusal fips_refusal_of_draw(const struct fips_kit *kit,
                                       const struct fips_schedule *schedule,
                                       const struct fips_origins *origins);
