/* What the driver's compiler says of a shader. This needs an entered kit. */
#pragma once

#include "gl/measure/experiments/copies.h"

/* Compiles the next draw's program again, with the edit unless that is NULL, and fills in the facts
 * of each stage that the driver tells of. */
void fips_statistics_find(struct fips_copies *copies, struct fips_kit *kit,
                          const struct fips_origins *origins, const struct fips_edited_stage *edit,
                          struct fips_code_facts by_stage[FIPS_SHADER_STAGES]);
