/* Writes the members of a JSON Lines record (docs/capture-format.md). */
#pragma once

#include "base/text.h"
#include "records/catalog.h"

/* Zeros, false and empty strings are left out. */
void fips_write_integer(struct fips_text *out, const char *key, uint64_t value);
void fips_write_flag(struct fips_text *out, const char *key, bool value);
void fips_write_string(struct fips_text *out, const char *key, const char *value);

void fips_write_key(struct fips_text *out, const char *key);
void fips_write_array(struct fips_text *out, const uint64_t *values, size_t count);

/* All that a name's record has after its type and stream. */
void fips_write_name(struct fips_text *out, const struct fips_catalog *catalog, uint32_t id);
