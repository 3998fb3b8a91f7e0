/* Whether the program could tell if a draw were repeated now. These need an entered kit. */
#pragma once

#include "gl/measure/experiments/origins.h"
#include "records/experiments.h"

/* Whether we may draw, blit and wait at all. */
enum fips_refusal fips_refusal_of_moment(const struct fips_kit *kit);

/* Whether the draw that is about to run changes anything but its framebuffer. */
enum fips_refusal fips_refusal_of_draw(const struct fips_kit *kit,
                                       const struct fips_origins *origins);
enum fips_refusal fips_refusal_of_program(const struct fips_kit *kit, GLuint program);
