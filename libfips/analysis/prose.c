#include "analysis/prose.h"

#include <math.h>
#include <string.h>

void fips_prose_wrap(struct fips_text *out, int indent, struct fips_text *words)
{
    size_t room = 0;
    for (char *word = words->bytes, *next; word && words->length; word = next) {
        if ((next = strchr(word, ' ')))
            *next++ = '\0';
        if (strlen(word) >= room) {
            int margin = indent + (word == words->bytes ? 0 : 2);
            fips_text_format(out, "%s%*s", word == words->bytes ? "" : "\n", margin, "");
            room = fips_text_columns(out) - (size_t)margin;
        } else {
            room -= fips_text_printable(out, " ", room);
        }
        room -= fips_text_abridged(out, word, room);
    }
    fips_text_add(out, words->length ? "\n" : "");
    fips_text_clear(words);
}

/* A word of eight hex digits that follows another; NULL if there is none. */
static const char *find_hash(const char *name)
{
    enum {
        DIGITS = 8
    };
    for (const char *at = name; (at = strchr(at, ' ')); at++)
        if (at > name && at[-1] != ' ' && strspn(at + 1, "0123456789abcdef") == DIGITS &&
            strchr(" ,)", at[1 + DIGITS]))
            return at;
    return NULL;
}

size_t fips_prose_name(struct fips_text *out, const char *name, size_t columns, bool is_derived)
{
    if (!is_derived)
        return fips_text_abridged(out, name, columns);
    const char *hash = strlen(name) > columns ? find_hash(name) : NULL;
    struct fips_text words = {0};
    fips_text_bytes(&words, name, hash ? (size_t)(hash - name) : strlen(name));
    fips_text_add(&words, hash ? hash + 1 + strcspn(hash + 1, " ,)") : "");
    size_t used = fips_text_printable(out, fips_text_string(&words), columns);
    fips_text_free(&words);
    return used;
}

void fips_prose_figure(struct fips_text *text, const char *before, double value, const char *after)
{
    fips_text_add(text, before);
    fips_text_figure(text, value);
    fips_text_add(text, after);
}

void fips_prose_key(struct fips_text *json, const char *key)
{
    fips_text_format(
        json, "%s\"%s\":", json->length && json->bytes[json->length - 1] != '{' ? "," : "", key);
}

void fips_prose_string(struct fips_text *json, const char *key, const char *value)
{
    fips_prose_key(json, key);
    if (value)
        fips_text_json(json, value, strlen(value));
    else
        fips_text_add(json, "null");
}

void fips_prose_number(struct fips_text *json, const char *key, double value, int decimals)
{
    fips_prose_key(json, key);
    fips_text_add(json, isnan(value) ? "null" : value < 0 ? "-" : "");
    if (!isnan(value))
        fips_text_decimal(json, FIPS_MIN(fabs(value), 1e12), decimals, 0);
}

void fips_prose_flag(struct fips_text *json, const char *key, bool value)
{
    fips_prose_key(json, key);
    fips_text_add(json, value ? "true" : "false");
}
