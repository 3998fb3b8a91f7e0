#include "analysis/names/tokens.h"

/* <ctype.h> would follow the program's locale. */
static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_in_word(char byte)
{
    return (unsigned)((byte | 0x20) - 'a') < 26 || byte == '_' || is_digit(byte);
}

/* The length of a backslash and the line's end after it, or 0. */
static size_t continuation_at(const char *at)
{
    if (*at != '\\')
        return 0;
    return at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

static const char *end_of_comment(const char *at)
{
    if (at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    while (*(at += strcspn(at, "\\\n")) == '\\')
        at += continuation_at(at) ? continuation_at(at) : 1;
    return at;
}

struct fips_token fips_token_next(const char **cursor)
{
    const char *at = *cursor;
    while (*at == ' ' || *at == '\t' || *at == '\r' || continuation_at(at))
        at += *at == '\\' ? continuation_at(at) : 1;
    struct fips_token token = {FIPS_TOKEN_MARK, at, 0};
    if (is_in_word(*at)) {
        token.kind = is_digit(*at) ? FIPS_TOKEN_NUMBER : FIPS_TOKEN_WORD;
        while (is_in_word(*at) || (*at == '.' && token.kind == FIPS_TOKEN_NUMBER))
            at++;
    } else if (*at == '/' && (at[1] == '/' || at[1] == '*')) {
        token.kind = FIPS_TOKEN_COMMENT;
        at = end_of_comment(at);
    } else if (!*at) {
        token.kind = FIPS_TOKEN_END;
    } else if (*at++ == '\n') {
        token.kind = FIPS_TOKEN_NEWLINE;
    }
    token.length = (size_t)(at - token.at);
    *cursor = at;
    return token;
}

struct fips_token fips_token_next_in_line(const char **cursor)
{
    struct fips_token token;
    while ((token = fips_token_next(cursor)).kind == FIPS_TOKEN_COMMENT)
        continue;
    if (token.kind != FIPS_TOKEN_NEWLINE)
        return token;
    *cursor = token.at;
    return (struct fips_token){FIPS_TOKEN_END, token.at, 0};
}
