/* What the driver has said, for people and scripts: its statistics of a shader, and its warnings.
 */
#pragma once

#include "base/text.h"
#include "records/catalog.h"

/* "120 instructions (SIMD16), 24 registers and no spills". With `after`, each figure is "120 to
 * 61".
 */
void fips_code_describe(const struct fips_code_facts *code, const struct fips_code_facts *after,
                        struct fips_text *text);

/* Adds the member to an open object; it is null if the driver has said nothing. */
void fips_code_json(struct fips_text *json, const char *key, const struct fips_code_facts *code);

/* The row that a warning is tied to, or nothing. Not yet printable. */
void fips_warning_name_row(const struct fips_catalog *catalog, const struct fips_warning *warning,
                           struct fips_text *text);

/* Appends a heading and the most frequent warnings, or nothing. A `most` of 0 shows all. */
void fips_warnings_print(struct fips_text *out, const struct fips_catalog *catalog, size_t most);
