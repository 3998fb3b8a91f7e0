#include "analysis/names/outline.h"

#include <stdlib.h>
#include <strings.h>

#include "analysis/names/conditions.h"
#include "base/util.h"

enum {
    MAX_NESTING = 64,
    MAX_COMMENT_BYTES = 4096 /* that are searched for signs of a licence */
};

struct reader {
    struct fips_outline *outline;
    struct fips_glsl_symbols *symbols;
    const char *cursor;

    struct branch {
        enum fips_truth active, taken; /* this branch, with those around it; an earlier one */
    } branches[MAX_NESTING];
    size_t nesting; /* branch 0 is the source itself */

    bool has_code, has_licence;
    struct fips_token previous;
    size_t braces, brackets;
    int loop_clause;     /* of a for statement, from 1; else 0 */
    uint32_t function;   /* whose body this is */
    uint32_t called;     /* the word before the last outermost "(" */
    uint32_t qualifiers; /* the traits of what is being declared */
};

static enum fips_truth activity(const struct reader *reader)
{
    return reader->nesting < MAX_NESTING ? reader->branches[reader->nesting].active : FIPS_MAYBE;
}

static struct fips_glsl_symbol *symbol_for(struct reader *reader, struct fips_token name)
{
    return fips_glsl_at(reader->symbols, fips_glsl_intern(reader->symbols, name));
}

static void predefine(struct reader *reader, const char *name, const char *value)
{
    struct fips_glsl_symbol *macro =
        symbol_for(reader, (struct fips_token){FIPS_TOKEN_WORD, name, strlen(name)});
    macro->traits = FIPS_GLSL_DEFINED | FIPS_GLSL_DEFAULT;
    macro->value = value;
}

static void enter_branch(struct reader *reader, struct fips_token directive)
{
    if (!reader->nesting || reader->nesting >= MAX_NESTING)
        return;
    struct branch *branch = &reader->branches[reader->nesting];
    enum fips_truth open = FIPS_MIN(branch[-1].active, FIPS_YES - branch->taken), holds;
    if (open == FIPS_NO || fips_token_is(directive, "else"))
        holds = FIPS_YES;
    else if (fips_token_is(directive, "if") || fips_token_is(directive, "elif"))
        holds = fips_condition_evaluate(reader->symbols, reader->cursor);
    else
        holds =
            fips_condition_is_defined(reader->symbols, fips_token_next_in_line(&reader->cursor));
    if (fips_token_is(directive, "ifndef"))
        holds = FIPS_YES - holds;
    *branch = (struct branch){FIPS_MIN(open, holds), FIPS_MAX(branch->taken, holds)};
}

static void define(struct reader *reader, bool is_on)
{
    struct fips_token name = fips_token_next_in_line(&reader->cursor);
    if (name.kind != FIPS_TOKEN_WORD)
        return;
    uint32_t id = fips_glsl_intern(reader->symbols, name);
    struct fips_glsl_symbol *macro = fips_glsl_at(reader->symbols, id);
    bool was_on = macro->traits & FIPS_GLSL_DEFINED;
    if (is_on && !was_on && macro->traits & FIPS_GLSL_TESTED)
        macro->traits |= FIPS_GLSL_DEFAULT;
    macro->traits &= ~(FIPS_GLSL_DEFINED | FIPS_GLSL_MAYBE_DEFINED | FIPS_GLSL_HAS_PARAMETERS);
    if (activity(reader) == FIPS_MAYBE)
        macro->traits |= FIPS_GLSL_MAYBE_DEFINED;
    else if (is_on)
        macro->traits |=
            FIPS_GLSL_DEFINED | (*reader->cursor == '(' ? FIPS_GLSL_HAS_PARAMETERS : 0);
    const char *value = macro->value = reader->cursor;
    for (struct fips_token token; (token = fips_token_next_in_line(&reader->cursor)).length;)
        if (token.kind == FIPS_TOKEN_WORD)
            fips_glsl_add_use(reader->symbols, id, token);
    macro = fips_glsl_at(reader->symbols, id);
    macro->value_bytes = (uint32_t)(reader->cursor - value);
}

static void read_version(struct reader *reader)
{
    static const char versions[][4] = {"100", "110", "120", "130", "140", "150",
                                       "300", "310", "320", "330", "400", "410",
                                       "420", "430", "440", "450", "460"};
    struct fips_token number = fips_token_next_in_line(&reader->cursor);
    for (size_t i = 0; i < FIPS_COUNT(versions); i++)
        if (fips_token_is(number, versions[i]))
            predefine(reader, "__VERSION__", versions[i]);
    if (fips_token_is(number, "100") ||
        fips_token_is(fips_token_next_in_line(&reader->cursor), "es"))
        predefine(reader, "GL_ES", "1");
}

static void read_directive(struct reader *reader)
{
    struct fips_token word = fips_token_next_in_line(&reader->cursor);
    if (fips_token_is(word, "if") || fips_token_is(word, "ifdef") ||
        fips_token_is(word, "ifndef")) {
        if (++reader->nesting < MAX_NESTING)
            reader->branches[reader->nesting].taken = FIPS_NO;
        enter_branch(reader, word);
    } else if (fips_token_is(word, "elif") || fips_token_is(word, "else")) {
        enter_branch(reader, word);
    } else if (fips_token_is(word, "endif")) {
        reader->nesting -= reader->nesting > 0;
    } else if (activity(reader) != FIPS_NO) {
        if (fips_token_is(word, "define") || fips_token_is(word, "undef"))
            define(reader, fips_token_is(word, "define"));
        else if (fips_token_is(word, "version"))
            read_version(reader);
        /* The driver reads a text that we have not seen, which may define anything. */
        reader->symbols->is_incomplete |= fips_token_is(word, "include");
    }
    while (fips_token_next_in_line(&reader->cursor).length)
        continue;
}

static bool mentions(const char *at, size_t length, const char *const *phrases)
{
    for (; *phrases; phrases++)
        for (size_t i = 0, size = strlen(*phrases); i + size <= length; i++)
            if ((at[i] | 0x20) == (**phrases | 0x20) && strncasecmp(at + i, *phrases, size) == 0)
                return true;
    return false;
}

/* The first line with a letter in it, without the decoration around it. */
static struct fips_token headline(const char *at, const char *end)
{
    static const char decoration[] = "/*!=-#_~+|<> \t\r\n";
    while (at < end && strchr(decoration, *at))
        at++;
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    for (end = line_end ? line_end : end;
         end > at && (strchr(decoration, end[-1]) || end[-1] == '.');)
        end--;
    return (struct fips_token){FIPS_TOKEN_COMMENT, at, (size_t)(end - at)};
}

/* Comments on consecutive lines are one paragraph. */
static void read_paragraph(struct reader *reader, struct fips_token first)
{
    static const char *const legal[] = {
        "copyright",  "licen",       "(c)",           "\xc2\xa9",      "rights", "warranty",
        "permission", "redistribut", "free software", "public domain", NULL};
    static const char *const not_a_name[] = {
        "generated", "clang-format", "do not",  "todo", "author", "created by", "http",
        "define ",   "include ",     "pragma ", ";",    "#",      "\\",         NULL};
    for (const char *ahead = reader->cursor; fips_token_next(&ahead).kind == FIPS_TOKEN_NEWLINE;
         reader->cursor = ahead)
        if (fips_token_next(&ahead).kind != FIPS_TOKEN_COMMENT)
            break;
    size_t length = FIPS_MIN((size_t)(reader->cursor - first.at), MAX_COMMENT_BYTES);
    struct fips_token line = headline(first.at, first.at + length);
    if (mentions(first.at, length, legal))
        reader->has_licence = true;
    /* A licence may go on for paragraphs that have none of those words. */
    else if ((!reader->has_licence || !memchr(first.at, '\n', length)) &&
             !mentions(line.at, line.length, not_a_name))
        reader->outline->comment = line;
}

static bool names_sampler(struct fips_token type)
{
    size_t prefix = *type.at == 'i' || *type.at == 'u';
    return strncmp(type.at + prefix, "sampler", strlen("sampler")) == 0;
}

/* Outside functions. A declared name is the word before one of ";,[=". */
static void read_declaration(struct reader *reader, struct fips_token token)
{
    if (token.kind == FIPS_TOKEN_WORD) {
        if (fips_token_is(token, "uniform") || fips_token_is(token, "buffer"))
            reader->qualifiers |= FIPS_GLSL_UNIFORM;
        else if (fips_token_is(token, "in") || fips_token_is(token, "attribute"))
            reader->qualifiers |= FIPS_GLSL_INPUT;
        else if (names_sampler(token) && token.length > strlen("sampler"))
            reader->qualifiers |= FIPS_GLSL_SAMPLER;
        return;
    }
    if (reader->previous.kind == FIPS_TOKEN_WORD && strchr(";,[=", *token.at) && reader->qualifiers)
        symbol_for(reader, reader->previous)->traits |=
            reader->braces && reader->qualifiers & FIPS_GLSL_UNIFORM ? FIPS_GLSL_MEMBER
                                                                     : reader->qualifiers;
    if (*token.at == ';' && !reader->braces)
        reader->qualifiers = 0;
}

/* Once a browser has expanded the macros, a loop's length may be all that tells two shaders apart.
 */
static void read_loop(struct reader *reader, struct fips_token token)
{
    if (fips_token_is(token, "for")) {
        reader->loop_clause = 1;
    } else if (reader->loop_clause && fips_token_is(token, ";")) {
        reader->loop_clause = (reader->loop_clause + 1) % 3;
    } else if (reader->loop_clause == 2 && token.kind == FIPS_TOKEN_NUMBER &&
               fips_token_is(reader->previous, "<") &&
               (*reader->cursor == ';' || *reader->cursor == ')')) {
        symbol_for(reader, token)->traits |= FIPS_GLSL_LOOP_BOUND;
        fips_glsl_add_use(reader->symbols, reader->function, token);
    }
}

static void read_code(struct reader *reader, struct fips_token token)
{
    int mark = token.kind == FIPS_TOKEN_MARK ? *token.at : 0;
    if (mark == '{' && !reader->braces && fips_token_is(reader->previous, ")")) {
        reader->function = reader->called;
        reader->qualifiers = 0;
        fips_glsl_at(reader->symbols, reader->function)->traits |= FIPS_GLSL_FUNCTION;
    } else if (reader->function) {
        if (token.kind == FIPS_TOKEN_WORD)
            fips_glsl_add_use(reader->symbols, reader->function, token);
        read_loop(reader, token);
    } else {
        if (!reader->brackets && mark == '(')
            reader->called = fips_glsl_intern(reader->symbols, reader->previous);
        if (!reader->brackets)
            read_declaration(reader, token);
        reader->brackets += mark == '(' || mark == '[';
        reader->brackets -= reader->brackets && (mark == ')' || mark == ']');
    }
    reader->braces += mark == '{';
    if (mark == '}' && reader->braces && !--reader->braces)
        reader->function = 0;
    reader->previous = token;
    reader->has_code = true;
}

void fips_outline_read(struct fips_outline *outline, const char *source, bool is_es)
{
    *outline = (struct fips_outline){0};
    struct reader reader = {.outline = outline,
                            .symbols = &outline->symbols,
                            .cursor = source,
                            .branches = {{.active = FIPS_YES}},
                            .previous.at = source};
    if (is_es)
        predefine(&reader, "GL_ES", "1");
    bool starts_line = true;
    for (struct fips_token token; (token = fips_token_next(&reader.cursor)).length;) {
        if (token.kind == FIPS_TOKEN_COMMENT) {
            if (!reader.has_code && !reader.nesting && !outline->comment.length)
                read_paragraph(&reader, token);
            continue;
        }
        if (starts_line && *token.at == '#')
            read_directive(&reader);
        else if (token.kind != FIPS_TOKEN_NEWLINE && activity(&reader) == FIPS_YES)
            read_code(&reader, token);
        else if (token.kind != FIPS_TOKEN_NEWLINE)
            outline->left_code_out |= activity(&reader) == FIPS_MAYBE;
        starts_line = token.kind == FIPS_TOKEN_NEWLINE;
    }
    fips_glsl_mark_reached(reader.symbols);
}
