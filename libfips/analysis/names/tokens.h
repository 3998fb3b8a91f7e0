/* Splits GLSL into tokens. Any bytes will do, as long as they end with a zero. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct fips_token {
    enum {
        FIPS_TOKEN_END,
        FIPS_TOKEN_NEWLINE,
        FIPS_TOKEN_COMMENT,
        FIPS_TOKEN_WORD,
        FIPS_TOKEN_NUMBER,
        FIPS_TOKEN_MARK /* any other single byte */
    } kind;
    const char *at;
    size_t length;
};

/* Moves `cursor` past the token. */
struct fips_token fips_token_next(const char **cursor);

/* The same within a directive: skips comments, and gives FIPS_TOKEN_END at the line's end. */
struct fips_token fips_token_next_in_line(const char **cursor);

static inline bool fips_token_is(struct fips_token token, const char *text)
{
    return token.length == strlen(text) && memcmp(token.at, text, token.length) == 0;
}
