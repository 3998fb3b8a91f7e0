/* Helps to write results, as text and as JSON. */
#pragma once

#include "base/text.h"
#include "base/util.h"

/* Appends the words, made printable, on lines of `out`'s width. Later lines are indented by two
 * more. Empties `words`. */
void fips_prose_wrap(struct fips_text *out, int indent, struct fips_text *words);

/* Appends a name, made printable and fitted to `columns`, and returns those used. One that fips has
 * derived loses its hash first, and then its end. Any other loses its middle. */
size_t fips_prose_name(struct fips_text *out, const char *name, size_t columns, bool is_derived);

void fips_prose_figure(struct fips_text *text, const char *before, double value, const char *after);

/* These append a member, and a comma first unless the object has just begun. NULL and NAN are null.
 */
void fips_prose_key(struct fips_text *json, const char *key);
void fips_prose_string(struct fips_text *json, const char *key, const char *value);
void fips_prose_number(struct fips_text *json, const char *key, double value, int decimals);
void fips_prose_flag(struct fips_text *json, const char *key, bool value);

/* A share of 1, in whole percent. */
static inline int fips_prose_percent(double share)
{
    return (int)FIPS_MIN(100 * share + 0.5, 100);
}

static inline const char *fips_calls_word(bool is_compute)
{
    return is_compute ? "dispatches" : "draws";
}
