/* The part of a target that an experiment copies and reads. Work on a large target is spread over
 * several frames, a band of rows in each. These need an entered kit. */
#pragma once

#include "gl/measure/experiments/targets.h"
#include "gl/measure/origins.h"

/* Where the next draw can write: within its viewport and its scissor. */
struct fips_box fips_region_of_draw(const struct fips_kit *kit,
                                    const struct fips_draw_target *target,
                                    const struct fips_origins *origins, GLenum mode);

/* Bands count from 0, at the bottom. The one after the last is empty. */
struct fips_box fips_region_of_band(const struct fips_draw_target *target, uint32_t band);

/* That it takes to hold that region twice. */
uint64_t fips_region_bytes(const struct fips_draw_target *target, struct fips_box region);

/* A viewport or a scissor, grown by that many pixels, less what lies below or left of the target.
 */
struct fips_box fips_box_from_gl(const GLint values[4], int margin);
