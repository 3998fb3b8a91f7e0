/* Writes the members of a JSON Lines record (docs/reference/capture-format.md). */
#pragma once

#include <string.h>

#include "base/text.h"
#include "records/catalog.h"

/* These are inline because keys are constants, and most of the cost of a frame's record would
 * otherwise be in measuring and copying them. */

static inline void fips_write_raw(struct fips_text *out, const char *json)
{
    size_t length = strlen(json);
    if (fips_text_reserve(out, length))
        fips_text_end_at(out, mempcpy(out->bytes + out->length, json, length));
}

static inline __attribute__((always_inline)) void fips_write_key(struct fips_text *out,
                                                                 const char *key)
{
    size_t length = strlen(key);
    if (!fips_text_reserve(out, length + strlen(",\"\":")))
        return;
    char *at = out->bytes + out->length;
    if (!out->length || at[-1] != '{')
        *at++ = ',';
    *at++ = '"';
    at = mempcpy(at, key, length);
    *at++ = '"';
    *at++ = ':';
    fips_text_end_at(out, at);
}

/* Zeros, false and empty strings are left out. */
static inline __attribute__((always_inline)) void
fips_write_integer(struct fips_text *out, const char *key, uint64_t value)
{
    if (value) {
        fips_write_key(out, key);
        fips_text_integer(out, value);
    }
}

static inline __attribute__((always_inline)) void fips_write_flag(struct fips_text *out,
                                                                  const char *key, bool value)
{
    if (value) {
        fips_write_key(out, key);
        fips_write_raw(out, "true");
    }
}

void fips_write_string(struct fips_text *out, const char *key, const char *value);

/* For one of our own words, which needs no escaping. */
static inline __attribute__((always_inline)) void fips_write_word(struct fips_text *out,
                                                                  const char *key, const char *word)
{
    fips_write_key(out, key);
    fips_write_raw(out, "\"");
    fips_write_raw(out, word);
    fips_write_raw(out, "\"");
}

void fips_write_array(struct fips_text *out, const uint64_t *values, size_t count);

/* All that a name's record has after its type and stream. */
void fips_write_name(struct fips_text *out, const struct fips_catalog *catalog, uint32_t id);
