#include "gl/state/shaders/accesses.h"

#include <stdlib.h>

#include "analysis/names/tokens.h"
#include "base/text.h"

enum {
    MOST_VARIABLES = 64,
    BOTH = FIPS_LOADS | FIPS_STORES
};

/* An image, or a name by which the code reaches into a storage block. */
struct variable {
    struct fips_token name, owner; /* the owner is what GL calls it or its block */
    bool is_image;
    unsigned allowed, seen; /* by its qualifiers; and in the code */
};

struct reader {
    const char *at;
    struct variable variables[MOST_VARIABLES];
    size_t count;
    bool is_unsure; /* there are too many, or a macro stands for a qualifier */
};

static struct fips_token next(const char **at)
{
    struct fips_token token;
    do
        token = fips_token_next(at);
    while (token.kind == FIPS_TOKEN_NEWLINE || token.kind == FIPS_TOKEN_COMMENT);
    return token;
}

static bool begins_with(struct fips_token token, const char *start)
{
    return token.length >= strlen(start) && memcmp(token.at, start, strlen(start)) == 0;
}

static void declare(struct reader *reader, struct variable variable)
{
    reader->is_unsure |= reader->count == MOST_VARIABLES;
    if (!reader->is_unsure)
        reader->variables[reader->count++] = variable;
}

/* After "buffer". Without an instance name, each member's name is the last word before a ";", a ","
 * or a "[". */
static void read_block(struct reader *reader, unsigned allowed)
{
    const char *at = reader->at;
    struct fips_token owner = next(&at), last = {0}, token;
    size_t first = reader->count;
    if (!fips_token_is(next(&at), "{"))
        return;
    for (int depth = 0; (token = next(&at)).kind && *token.at != '}'; last = token) {
        if (!depth && last.kind == FIPS_TOKEN_WORD && strchr(";,[", *token.at))
            declare(reader, (struct variable){last, owner, false, allowed});
        depth += !!strchr("[(", *token.at) - !!strchr("])", *token.at);
    }
    if ((token = next(&at)).kind == FIPS_TOKEN_WORD) {
        reader->count = first;
        declare(reader, (struct variable){token, owner, false, allowed});
    }
    reader->at = at;
}

static bool is_image_type(struct fips_token token)
{
    return begins_with(token, "image") || begins_with(token, "iimage") ||
           begins_with(token, "uimage");
}

/* By what follows its subscripts and fields. */
static unsigned use_of_member(const char *at)
{
    struct fips_token token = next(&at);
    for (int depth = 0; token.kind && (depth || strchr("[.", *token.at)); token = next(&at)) {
        depth += (*token.at == '[') - (*token.at == ']');
        if (*token.at == '.' && !depth && fips_token_is(next(&at), "length"))
            return 0;
    }
    size_t operator_length = strspn(token.at, "+-*/%&|^<>");
    if (token.at[0] == '=' && token.at[1] != '=')
        return FIPS_STORES;
    bool compares = operator_length == 1 && strchr("<>", *token.at);
    return (operator_length && !compares && token.at[operator_length] == '=') ||
                   strncmp(token.at, "++", 2) == 0 || strncmp(token.at, "--", 2) == 0
               ? BOTH
               : FIPS_LOADS;
}

/* `before` are the two tokens that precede it. */
static unsigned use_of(const struct variable *variable, const struct fips_token before[2],
                       const char *after)
{
    if (variable->is_image)
        return fips_token_is(before[0], "imageLoad")    ? FIPS_LOADS
               : fips_token_is(before[0], "imageStore") ? FIPS_STORES
               : fips_token_is(before[0], "imageSize")  ? 0
                                                        : BOTH;
    bool is_stepped = before[0].length == 1 && before[1].at == before[0].at + 1 &&
                      *before[0].at == *before[1].at && strchr("+-", *before[0].at);
    return begins_with(before[0], "atomic") || is_stepped ? BOTH : use_of_member(after);
}

static void read_source(struct reader *reader)
{
    struct fips_token before[2] = {{0}}, token;
    unsigned allowed = BOTH;
    bool is_uniform = false;
    for (; (token = next(&reader->at)).kind; before[0] = before[1], before[1] = token) {
        if (*token.at == ';' || *token.at == '#') {
            allowed = BOTH;
            is_uniform = false;
        }
        if (token.kind != FIPS_TOKEN_WORD || fips_token_is(before[1], "."))
            continue;
        reader->is_unsure |=
            fips_token_is(token, "readonly") &&
            (fips_token_is(before[1], "define") || fips_token_is(before[0], "define"));
        allowed &= fips_token_is(token, "readonly")    ? FIPS_LOADS
                   : fips_token_is(token, "writeonly") ? FIPS_STORES
                                                       : BOTH;
        is_uniform |= fips_token_is(token, "uniform");
        if (fips_token_is(token, "buffer")) {
            read_block(reader, allowed);
            allowed = BOTH;
        } else if (is_uniform && is_image_type(before[1])) {
            declare(reader, (struct variable){token, token, true, allowed});
        } else {
            for (struct variable *it = reader->variables; it < reader->variables + reader->count;
                 it++)
                if (it->name.length == token.length &&
                    memcmp(it->name.at, token.at, token.length) == 0)
                    it->seen |= use_of(it, before, reader->at);
        }
    }
}

char *fips_accesses_find(const char *source)
{
    struct reader *reader =
        strstr(source, "buffer") || strstr(source, "image") ? calloc(1, sizeof *reader) : NULL;
    if (!reader)
        return NULL;
    reader->at = source;
    read_source(reader);
    struct fips_text list = {0};
    for (size_t i = 0; i < reader->count && !reader->is_unsure; i++) {
        const struct variable *it = &reader->variables[i];
        fips_text_format(&list, "%u%.*s ",
                         (it->allowed == BOTH ? it->seen : it->allowed) |
                             (it->allowed & FIPS_STORES ? FIPS_MAY_STORE : 0),
                         (int)it->owner.length, it->owner.at);
    }
    free(reader);
    return list.bytes;
}

unsigned fips_access_of(const char *list, const char *name)
{
    size_t length = strcspn(name, "[");
    unsigned access = 0;
    for (; list && *list; list += strcspn(list, " ") + 1)
        if (strncmp(list + 1, name, length) == 0 && list[1 + length] == ' ')
            access |= (unsigned)(*list - '0');
    return access & BOTH ? access : BOTH | FIPS_MAY_STORE;
}
