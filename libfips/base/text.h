/* A growing string. A zeroed one is empty. Nothing here depends on the locale. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>

#include "base/util.h"

struct fips_text {
    char *bytes;
    size_t length, capacity;
    bool failed;      /* memory ran out, so something is missing */
    uint16_t columns; /* that the lines of a report are fitted to; 0 is the usual 80 */
};

static inline size_t fips_text_columns(const struct fips_text *text)
{
    return text->columns ? text->columns : 80;
}

const char *fips_text_string(const struct fips_text *text);
void fips_text_clear(struct fips_text *text);
void fips_text_free(struct fips_text *text);

/* For text that is written in every frame: reserve room, write past the end, and move the end. */
bool fips_text_grow(struct fips_text *text, size_t more);

static inline bool fips_text_reserve(struct fips_text *text, size_t more)
{
    return text->length + more < text->capacity || fips_text_grow(text, more);
}

static inline void fips_text_end_at(struct fips_text *text, char *end)
{
    *end = '\0';
    text->length = (size_t)(end - text->bytes);
}

enum {
    FIPS_MOST_DIGITS = 20
};

/* Needs room for FIPS_MOST_DIGITS. Returns the end of the digits. */
char *fips_put_integer(char *at, uint64_t value);

void fips_text_bytes(struct fips_text *text, const char *bytes, size_t length);
void fips_text_add(struct fips_text *text, const char *string);
void fips_text_integer(struct fips_text *text, uint64_t value);

/* Not for floating point, which would follow the program's locale: use fips_text_decimal. */
FIPS_PRINTF(2) void fips_text_format(struct fips_text *text, const char *format, ...);
void fips_text_vformat(struct fips_text *text, const char *format, va_list arguments);

/* A value of 0 or more, right-aligned in `width` columns. */
void fips_text_decimal(struct fips_text *text, double value, int decimals, int width);

/* About three digits, whatever the magnitude. */
void fips_text_figure(struct fips_text *text, double value);

/* Whether a Unicode character steers a terminal or reorders text, instead of being shown. */
bool fips_is_control(uint32_t code);

/* Text from the program, made harmless to a terminal and cut to `columns`. Returns those used. */
size_t fips_text_printable(struct fips_text *text, const char *string, size_t columns);

/* The same, cut in the middle: names often differ only at their ends. */
size_t fips_text_abridged(struct fips_text *text, const char *string, size_t columns);

/* Printable text that a POSIX shell takes as exactly this one word. Whatever goes into a command
 * that fips suggests must pass through here. */
void fips_text_shell_word(struct fips_text *text, const char *word);

/* A JSON string with its quotes. Bytes that are not UTF-8 become U+FFFD. */
void fips_text_json(struct fips_text *text, const char *bytes, size_t length);
