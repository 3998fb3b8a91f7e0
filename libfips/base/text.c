#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NOT_UTF8 = 0x110000
};

bool fips_text_grow(struct fips_text *text, size_t more)
{
    size_t capacity = (text->length + more) * 2 + 64;
    char *bytes = realloc(text->bytes, capacity);
    if (!bytes) {
        text->failed = true;
        return false;
    }
    text->bytes = bytes;
    text->capacity = capacity;
    return true;
}

const char *fips_text_string(const struct fips_text *text)
{
    return text->length ? text->bytes : "";
}

void fips_text_clear(struct fips_text *text)
{
    text->length = 0;
    text->failed = false;
}

void fips_text_free(struct fips_text *text)
{
    free(text->bytes);
    *text = (struct fips_text){0};
}

void fips_text_bytes(struct fips_text *text, const char *bytes, size_t length)
{
    if (!fips_text_reserve(text, length))
        return;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void fips_text_add(struct fips_text *text, const char *string)
{
    fips_text_bytes(text, string, strlen(string));
}

char *fips_put_integer(char *at, uint64_t value)
{
    char digits[2 * FIPS_MOST_DIGITS] = "", *end = digits + FIPS_MOST_DIGITS, *first = end;
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    memcpy(at, first, FIPS_MOST_DIGITS); /* a fixed size needs no call */
    return at + (end - first);
}

void fips_text_integer(struct fips_text *text, uint64_t value)
{
    if (fips_text_reserve(text, FIPS_MOST_DIGITS))
        fips_text_end_at(text, fips_put_integer(text->bytes + text->length, value));
}

void fips_text_vformat(struct fips_text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length > 0 && fips_text_reserve(text, (size_t)length))
        text->length += (size_t)vsprintf(text->bytes + text->length, format, again);
    va_end(again);
}

void fips_text_format(struct fips_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fips_text_vformat(text, format, arguments);
    va_end(arguments);
}

void fips_text_decimal(struct fips_text *text, double value, int decimals, int width)
{
    uint64_t unit = 1;
    for (int i = 0; i < decimals; i++)
        unit *= 10;
    double scaled = value > 0 ? value * (double)unit + 0.5 : 0;
    uint64_t rounded = (uint64_t)FIPS_MIN(scaled, 1e19);
    if (decimals)
        fips_text_format(text, "%*" PRIu64 ".%0*" PRIu64, FIPS_MAX(width - decimals - 1, 1),
                         rounded / unit, decimals, rounded % unit);
    else
        fips_text_format(text, "%*" PRIu64, width, rounded);
}

void fips_text_figure(struct fips_text *text, double value)
{
    fips_text_decimal(text, value, value < 0.1 ? 3 : value < 10 ? 2 : value < 1000, 0);
}

/* Takes one character from *at, or one byte if what is there is not UTF-8. */
static uint32_t next_character(const char **at, const char *end)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)*(*at)++;
    if (lead < 0x80)
        return lead;
    int more = lead >= 0xf8 ? 0 : lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : lead >= 0xc0;
    if (!more || end - *at < more)
        return NOT_UTF8;
    uint32_t code = lead & (0x3fU >> more);
    for (int i = 0; i < more; i++) {
        if (((*at)[i] & 0xc0) != 0x80)
            return NOT_UTF8;
        code = code << 6 | ((*at)[i] & 0x3f);
    }
    if (code < least[more] || code >= NOT_UTF8 || (code >= 0xd800 && code < 0xe000))
        return NOT_UTF8;
    *at += more;
    return code;
}

bool fips_is_control(uint32_t code)
{
    bool is_c0_or_c1 = code < 0x20 || (code >= 0x7f && code < 0xa0);
    /* Direction marks; line separators, embeddings and overrides; isolates and shaping controls. */
    bool reorders = code == 0x61c || code == 0x200e || code == 0x200f ||
                    (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x206f);
    bool annotates = code >= 0xfff9 && code <= 0xfffb;
    return is_c0_or_c1 || reorders || annotates || code == NOT_UTF8;
}

/* wcwidth() follows the program's locale. Guessing wide only makes a line shorter. */
static size_t columns_of(uint32_t code)
{
    return code >= 0x1100 && !fips_is_control(code) ? 2 : 1;
}

/* If the string is too wide, dots stand before its last `tail` columns. */
static size_t add_printable(struct fips_text *text, const char *string, size_t columns, size_t tail)
{
    const char *end = string + strlen(string);
    size_t left = 0, used = 0;
    for (const char *at = string; at < end;)
        left += columns_of(next_character(&at, end));
    size_t dots = left > columns ? FIPS_MIN(columns, 3) : 0;
    tail = dots ? FIPS_MIN(tail, columns - dots) : 0;

    bool is_cut = false;
    for (const char *at = string; at < end;) {
        const char *start = at;
        uint32_t code = next_character(&at, end);
        if (!is_cut && dots && used + columns_of(code) + dots + tail > columns) {
            fips_text_bytes(text, "...", dots);
            is_cut = true;
        }
        bool is_kept = !is_cut || left <= tail;
        left -= columns_of(code);
        used += is_kept ? columns_of(code) : 0;
        /* A record has U+FFFD for a byte that was not UTF-8. */
        if (is_kept && (fips_is_control(code) || code == 0xfffd))
            fips_text_add(text, "?");
        else if (is_kept)
            fips_text_bytes(text, start, (size_t)(at - start));
    }
    return used + dots;
}

size_t fips_text_printable(struct fips_text *text, const char *string, size_t columns)
{
    return columns ? add_printable(text, string, columns, 0) : 0;
}

size_t fips_text_abridged(struct fips_text *text, const char *string, size_t columns)
{
    return columns ? add_printable(text, string, columns, columns * 2 / 5) : 0;
}

/* A control character must not be shown, so the shell is made to produce it. A command substitution
 * would drop a newline, but the third character of IFS is one. */
static void add_shell_control(struct fips_text *text, const char *at, const char *end)
{
    if (*at == '\n') {
        fips_text_add(text, "'\"${IFS#??}\"'");
        return;
    }
    fips_text_add(text, "'\"$(printf '");
    for (; at < end; at++)
        fips_text_format(text, "\\%03o", (unsigned char)*at);
    fips_text_add(text, "')\"'");
}

void fips_text_shell_word(struct fips_text *text, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789%+,-./:=@_";
    /* zsh expands a leading '='. */
    if (*word && *word != '=' && !word[strspn(word, plain)]) {
        fips_text_add(text, word);
        return;
    }
    fips_text_add(text, "'");
    for (const char *at = word, *end = word + strlen(word); at < end;) {
        const char *start = at;
        uint32_t code = next_character(&at, end);
        if (fips_is_control(code))
            add_shell_control(text, start, at);
        else if (code == '\'')
            fips_text_add(text, "'\\''");
        else
            fips_text_bytes(text, start, (size_t)(at - start));
    }
    fips_text_add(text, "'");
}

void fips_text_json(struct fips_text *text, const char *bytes, size_t length)
{
    const char *end = bytes + length, *plain = bytes;
    fips_text_add(text, "\"");
    for (const char *at = bytes; at < end;) {
        const char *start = at;
        uint32_t code = next_character(&at, end);
        if (code != '"' && code != '\\' && !fips_is_control(code))
            continue;
        fips_text_bytes(text, plain, (size_t)(start - plain));
        plain = at;
        if (code == '"' || code == '\\' || code == '\n')
            fips_text_format(text, "\\%c", code == '\n' ? 'n' : (int)code);
        else
            fips_text_format(text, "\\u%04" PRIx32, code && code != NOT_UTF8 ? code : 0xfffd);
    }
    fips_text_bytes(text, plain, (size_t)(end - plain));
    fips_text_add(text, "\"");
}
