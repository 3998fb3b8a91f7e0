#include "analysis/names/conditions.h"

#include <stdlib.h>

#include "base/util.h"

/* Macros can refer to each other in circles, or double at every step. */
enum {
    MAX_DEPTH = 32,
    MAX_EXPANDED_BYTES = 1 << 16 /* for a whole source */
};

struct value {
    int64_t number; /* within 32 bits, so that no operator overflows */
    bool is_known;
};

struct parser {
    struct fips_glsl_symbols *symbols;
    const char *cursor;
    int depth;
    bool failed;
};

/* Longer spellings come before their beginnings. */
static const struct binary {
    char spelling[3];
    char code;
    int precedence;
} binaries[] = {{"||", 'o', 1}, {"&&", 'a', 2}, {"==", '=', 6}, {"!=", '!', 6}, {"<=", 'l', 7},
                {">=", 'g', 7}, {"<<", 'L', 8}, {">>", 'R', 8}, {"|", '|', 3},  {"^", '^', 4},
                {"&", '&', 5},  {"<", '<', 7},  {">", '>', 7},  {"+", '+', 9},  {"-", '-', 9},
                {"*", '*', 10}, {"/", '/', 10}, {"%", '%', 10}};

static struct value known(int64_t number)
{
    return number == (int32_t)number ? (struct value){number, true} : (struct value){0};
}

static enum fips_truth truth_of(struct value value)
{
    return !value.is_known ? FIPS_MAYBE : value.number ? FIPS_YES : FIPS_NO;
}

static struct value value_of(enum fips_truth truth)
{
    return (struct value){truth == FIPS_YES, truth != FIPS_MAYBE};
}

static struct value apply(char code, struct value left, struct value right)
{
    int64_t a = left.number, b = right.number;
    if (code == 'o')
        return value_of(FIPS_MAX(truth_of(left), truth_of(right)));
    if (code == 'a')
        return value_of(FIPS_MIN(truth_of(left), truth_of(right)));
    if (!left.is_known || !right.is_known || ((code == '/' || code == '%') && !b) ||
        (strchr("LR", code) && (a < 0 || b < 0 || b > 30)))
        return (struct value){0};
    static const char codes[] = "=!lg<>|^&+-*";
    const int64_t results[] = {a == b, a != b, a <= b, a >= b, (a < b), (a > b),
                               a | b,  a ^ b,  a & b,  a + b,  a - b,   a * b};
    const char *found = strchr(codes, code);
    if (found)
        return known(results[found - codes]);
    return known(code == '/' ? a / b : code == '%' ? a % b : code == 'L' ? a << b : a >> b);
}

enum fips_truth fips_condition_is_defined(struct fips_glsl_symbols *symbols, struct fips_token name)
{
    struct fips_glsl_symbol *macro = fips_glsl_at(symbols, fips_glsl_intern(symbols, name));
    macro->traits |= FIPS_GLSL_TESTED;
    if (macro->traits & FIPS_GLSL_DEFINED)
        return FIPS_YES;
    /* Whether the source is GLSL ES follows from its #version. */
    bool is_reserved = (strncmp(name.at, "GL_", 3) == 0 || strncmp(name.at, "__", 2) == 0) &&
                       !fips_token_is(name, "GL_ES");
    return is_reserved || macro->traits & FIPS_GLSL_MAYBE_DEFINED || symbols->is_incomplete
               ? FIPS_MAYBE
               : FIPS_NO;
}

static struct value parse(struct parser *parser, int least_precedence);

static void expect(struct parser *parser, const char *text)
{
    parser->failed |= !fips_token_is(fips_token_next_in_line(&parser->cursor), text);
}

static struct value parse_defined(struct parser *parser)
{
    struct fips_token name = fips_token_next_in_line(&parser->cursor);
    if (fips_token_is(name, "(")) {
        name = fips_token_next_in_line(&parser->cursor);
        expect(parser, ")");
    }
    parser->failed |= name.kind != FIPS_TOKEN_WORD;
    return value_of(fips_condition_is_defined(parser->symbols, name));
}

static const struct binary *binary_at(const char *cursor)
{
    const char *at = fips_token_next_in_line(&cursor).at;
    for (const struct binary *it = binaries; it < binaries + FIPS_COUNT(binaries); it++)
        if (*at == it->spelling[0] && (!it->spelling[1] || at[1] == it->spelling[1]))
            return it;
    return NULL;
}

static struct value parse_operand(struct parser *parser);

static struct value parse_macro(struct parser *parser, struct fips_token name)
{
    enum fips_truth defined = fips_condition_is_defined(parser->symbols, name);
    const struct fips_glsl_symbol *macro =
        fips_glsl_at(parser->symbols, fips_glsl_intern(parser->symbols, name));
    if (defined != FIPS_YES)
        return value_of(defined);
    const char *resume = parser->cursor;
    parser->symbols->expanded_bytes += macro->value_bytes;
    parser->failed |= macro->traits & FIPS_GLSL_HAS_PARAMETERS ||
                      parser->symbols->expanded_bytes > MAX_EXPANDED_BYTES;
    if (parser->failed)
        return (struct value){0};
    parser->cursor = macro->value;
    /* With an operator outside brackets, its value would depend on its neighbours. */
    struct value value = parse_operand(parser);
    expect(parser, "");
    parser->cursor = resume;
    return value;
}

static struct value parse_operand(struct parser *parser)
{
    struct value value = {0};
    if ((parser->failed |= parser->depth == MAX_DEPTH))
        return value;
    struct fips_token token = fips_token_next_in_line(&parser->cursor);
    parser->depth++;
    if (token.kind == FIPS_TOKEN_NUMBER) {
        char *end;
        value = known(strtoll(token.at, &end, 0));
        parser->failed |= end != token.at + token.length;
    } else if (token.kind == FIPS_TOKEN_WORD) {
        value =
            fips_token_is(token, "defined") ? parse_defined(parser) : parse_macro(parser, token);
    } else if (fips_token_is(token, "(")) {
        value = parse(parser, 0);
        expect(parser, ")");
    } else if (fips_token_is(token, "!")) {
        value = apply('=', known(0), parse_operand(parser));
    } else if (fips_token_is(token, "-") || fips_token_is(token, "+")) {
        value = apply(*token.at, known(0), parse_operand(parser));
    } else {
        parser->failed = true;
    }
    parser->depth--;
    return value;
}

static struct value parse(struct parser *parser, int least_precedence)
{
    struct value left = parse_operand(parser);
    for (const struct binary *it; !parser->failed && (it = binary_at(parser->cursor)) &&
                                  it->precedence > least_precedence;) {
        parser->cursor = fips_token_next_in_line(&parser->cursor).at + strlen(it->spelling);
        left = apply(it->code, left, parse(parser, it->precedence));
    }
    return left;
}

enum fips_truth fips_condition_evaluate(struct fips_glsl_symbols *symbols, const char *line)
{
    struct parser parser = {.symbols = symbols, .cursor = line};
    struct value value = parse(&parser, 0);
    expect(&parser, "");
    return parser.failed ? FIPS_MAYBE : truth_of(value);
}
