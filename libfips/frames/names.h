/* Adds names and rows to the process's catalog, within its caps. Any thread may call these. */
#pragma once

#include "profile/catalog.h"

enum {
    FIPS_FIXED_FUNCTION = 1,
    FIPS_MERGED_SHADERS = 2,
    FIPS_MAX_LABEL_BYTES = 255
};

/* Adds the two names above. Needs the process lock. */
void fips_names_start(void);

/* A new shader, or FIPS_MERGED_SHADERS past the cap. The strings may be NULL. */
uint32_t fips_shader_add(enum fips_name_kind kind, uint32_t number, uint32_t hash,
                         const char *label, const char *members);

/* The row for that key, new if need be. 0 when out of memory. */
uint32_t fips_row_find(enum fips_op op, uint32_t shader);
