/* Whether a shader loads from or stores to each of its images and storage blocks. GL does not say,
 * and few sources declare it, so this looks at how they are used. */
#pragma once

enum fips_access {
    FIPS_LOADS = 1 << 0,
    FIPS_STORES = 1 << 1,
    FIPS_MAY_STORE = 1 << 2 /* it is not declared readonly, which alone is proof */
};

/* A list to free, or NULL if the source has neither. Lists may be joined. */
char *fips_accesses_find(const char *source);

/* For a name as GL gives it. All of them, if the list lacks it or is NULL. */
unsigned fips_access_of(const char *list, const char *name);
