#include "sinks/experiments/loop_guard.h"

#include "analysis/names/tokens.h"

enum {
    MOST_LINES_BYTES = 60
};

/* GLES may give a fragment shader's ints only 16 bits. */
static const char declarations[] = "\n#ifdef GL_ES\n#define FIPS_INT highp int\n#else\n"
                                   "#define FIPS_INT int\n#endif\n"
                                   "uniform FIPS_INT " FIPS_TURNS_UNIFORM ";\n"
                                   "FIPS_INT fips_turns = 0;\n";
static const char guard[] = "++fips_turns < " FIPS_TURNS_UNIFORM;

/* Declarations may not come before #version or #extension, nor lie within an #if. */
static const char *find_end_of_head(const char *source)
{
    const char *at = source, *end = source;
    bool is_due = false;
    int depth = 0;
    for (struct fips_token token; (token = fips_token_next(&at)).kind;) {
        if (token.kind == FIPS_TOKEN_NEWLINE && is_due && !depth) {
            end = at;
            is_due = false;
        }
        if (!fips_token_is(token, "#"))
            continue;
        const char *ahead = at;
        token = fips_token_next_in_line(&ahead);
        is_due |= fips_token_is(token, "version") || fips_token_is(token, "extension");
        depth +=
            (token.length >= 2 && strncmp(token.at, "if", 2) == 0) - fips_token_is(token, "endif");
    }
    return end;
}

/* The next `mark` that no bracket encloses, or else the end. `is_empty` if no code precedes it. */
static const char *find_mark(const char *at, char mark, bool *is_empty)
{
    int depth = 0;
    *is_empty = true;
    struct fips_token token;
    while ((token = fips_token_next(&at)).kind &&
           (depth || token.kind != FIPS_TOKEN_MARK || *token.at != mark)) {
        depth += fips_token_is(token, "(") - fips_token_is(token, ")");
        *is_empty &= token.kind == FIPS_TOKEN_NEWLINE || token.kind == FIPS_TOKEN_COMMENT;
    }
    return token.kind ? token.at : at;
}

static void note_line(const char *source, const char *at, struct fips_text *lines)
{
    size_t line = 1;
    for (; source < at; source++)
        line += *source == '\n';
    if (lines->length < MOST_LINES_BYTES)
        fips_text_format(lines, "%s%zu", lines->length ? ", " : "", line);
}

void fips_loops_guard(const char *source, struct fips_text *guarded, struct fips_text *lines)
{
    const char *copied = find_end_of_head(source), *at = copied;
    fips_text_bytes(guarded, source, (size_t)(copied - source));
    fips_text_add(guarded, declarations);
    for (struct fips_token token; (token = fips_token_next(&at)).kind;) {
        bool is_for = fips_token_is(token, "for"), is_empty;
        if (!is_for && !fips_token_is(token, "while"))
            continue;
        const char *start = find_mark(at, '(', &is_empty);
        if (!*start || !is_empty || (is_for && !*(start = find_mark(start + 1, ';', &is_empty))))
            continue;
        const char *end = find_mark(++start, is_for ? ';' : ')', &is_empty);
        fips_text_bytes(guarded, copied, (size_t)(start - copied));
        fips_text_format(guarded, is_empty ? "%s%.*s" : "%s && (%.*s)", guard, (int)(end - start),
                         start);
        note_line(source, token.at, lines);
        copied = at = end;
    }
    fips_text_add(guarded, copied);
}
