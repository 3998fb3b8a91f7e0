/* Makes and frees a context's state and its share group. */
#pragma once

#include "gl/state/state.h"

/* NULL when out of memory. Each user adds 1 to `references`, and later releases it. */
struct fips_share_group *fips_share_group_create(void);
void fips_share_group_release(struct fips_share_group *group, struct fips_recorder *recorder);

/* Makes no GL call. */
void fips_state_free(struct fips_gl_state *state);
