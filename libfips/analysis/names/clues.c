#include "analysis/names/clues.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/names/file_name.h"
#include "analysis/names/outline.h"
#include "analysis/names/webgl.h"
#include "base/text.h"

enum {
    MAX_SOURCE_BYTES = 1 << 20,
    MAX_STAGE_BYTES = 8192,
    MAX_VALUE_BYTES = 12,
    MAX_COMMENT_BYTES = 32
};

static void add(struct fips_text *clues, enum fips_clue_kind kind, const char *text, size_t length)
{
    fips_text_bytes(clues, &(char){(char)kind}, 1);
    fips_text_bytes(clues, text, length);
    fips_text_add(clues, "\n");
}

/* Browsers and cross-compilers replace names by hashes and numbers. */
static bool is_meaningful(const char *name, size_t length)
{
    size_t letters = 0;
    for (size_t i = 0; i < length; i++)
        letters += name[i] > '9' && name[i] != '_';
    return letters > 1 && strncmp(name, "webgl_", strlen("webgl_")) != 0;
}

static void add_macro(struct fips_text *clues, const struct fips_glsl_symbol *macro)
{
    struct fips_token name = macro->name;
    const char *cursor = macro->value;
    struct fips_token value = fips_token_next_in_line(&cursor);
    bool is_tested = macro->traits & FIPS_GLSL_TESTED,
         is_plain = (macro->traits & (FIPS_GLSL_DEFINED | FIPS_GLSL_HAS_PARAMETERS)) ==
                        FIPS_GLSL_DEFINED &&
                    !fips_token_is(name, "SHADER_NAME") && is_meaningful(name.at, name.length),
         is_given = is_plain && !(macro->traits & FIPS_GLSL_DEFAULT);
    if (!value.length && is_given)
        add(clues, is_tested ? FIPS_CLUE_SWITCH : FIPS_CLUE_CONSTANT, name.at, name.length);
    else if (is_tested || !value.length || value.kind == FIPS_TOKEN_NUMBER)
        add(clues, FIPS_CLUE_HIDDEN, name.at, name.length);
    if (!is_plain || value.kind != FIPS_TOKEN_NUMBER || value.length > MAX_VALUE_BYTES ||
        fips_token_next_in_line(&cursor).length)
        return;
    bool is_on = is_given && is_tested && !fips_token_is(value, "0");
    fips_text_format(clues, "%c%.*s=%.*s\n", is_on ? FIPS_CLUE_SWITCH : FIPS_CLUE_CONSTANT,
                     (int)name.length, name.at, (int)value.length, value.at);
}

static void add_symbol(struct fips_text *clues, const struct fips_glsl_symbol *symbol)
{
    struct fips_token name = symbol->name;
    uint32_t traits = symbol->traits;
    if (traits & (FIPS_GLSL_DEFINED | FIPS_GLSL_MAYBE_DEFINED)) {
        add_macro(clues, symbol);
        return;
    }
    if (traits & FIPS_GLSL_REACHED && traits & FIPS_GLSL_LOOP_BOUND)
        fips_text_format(clues, "%cloop<%.*s\n", FIPS_CLUE_FEATURE, (int)name.length, name.at);
    if (!(traits & FIPS_GLSL_REACHED) || !is_meaningful(name.at, name.length) ||
        fips_token_is(name, "main"))
        return;
    if (traits & FIPS_GLSL_UNIFORM)
        add(clues, traits & FIPS_GLSL_SAMPLER ? FIPS_CLUE_SAMPLER : FIPS_CLUE_UNIFORM, name.at,
            name.length);
    else if (traits & FIPS_GLSL_MEMBER)
        add(clues, FIPS_CLUE_MEMBER, name.at, name.length);
    else if (traits & FIPS_GLSL_FUNCTION)
        fips_text_format(clues, "%c%.*s()\n", FIPS_CLUE_FUNCTION, (int)name.length, name.at);
}

static bool reaches(const struct fips_outline *outline, const char *word)
{
    uint32_t id = fips_glsl_find(&outline->symbols, word);
    return id && outline->symbols.all[id].traits & FIPS_GLSL_REACHED;
}

/* How many symbols with any of those traits main uses. gl_ModelViewMatrix and its kin are uniforms.
 */
static unsigned count_reached(const struct fips_outline *outline, uint32_t traits)
{
    unsigned count = 0;
    for (uint32_t id = 1; id <= outline->symbols.count; id++) {
        const struct fips_glsl_symbol *symbol = &outline->symbols.all[id];
        bool is_matrix = strncmp(symbol->name.at, "gl_", 3) == 0 &&
                         memmem(symbol->name.at, symbol->name.length, "Matrix", 6);
        count += symbol->traits & FIPS_GLSL_REACHED &&
                 (symbol->traits | (is_matrix ? FIPS_GLSL_UNIFORM : 0)) & traits;
    }
    return count;
}

/* What is left of a shader's character when its names are gone, the most telling first. */
static void add_features(struct fips_text *clues, const struct fips_outline *outline)
{
    static const char *const features[][2] = {{"for", "loop"},
                                              {"while", "loop"},
                                              {"discard", "discard"},
                                              {"dFdx", "dFdx()"},
                                              {"fwidth", "fwidth()"},
                                              {"reflect", "reflect()"},
                                              {"refract", "refract()"},
                                              {"textureLod", "textureLod()"},
                                              {"texelFetch", "texelFetch()"},
                                              {"sin", "sin()"},
                                              {"pow", "pow()"},
                                              {"gl_FragCoord", "gl_FragCoord"},
                                              {"gl_FragDepth", "gl_FragDepth"},
                                              {"gl_PointCoord", "gl_PointCoord"},
                                              {"gl_FrontFacing", "gl_FrontFacing"},
                                              {"gl_InstanceID", "gl_InstanceID"}};
    for (size_t i = 0; i < FIPS_COUNT(features); i++)
        if (reaches(outline, features[i][0]))
            add(clues, FIPS_CLUE_FEATURE, features[i][1], strlen(features[i][1]));
}

/* 0 if the stage says nothing of the shader's role. */
static enum fips_clue_kind role_clue(const struct fips_outline *outline, enum fips_stage stage)
{
    if (stage == FIPS_STAGE_FRAGMENT)
        return count_reached(outline, FIPS_GLSL_SAMPLER) || reaches(outline, "gl_FragCoord")
                   ? FIPS_CLUE_READS_IMAGE
                   : 0;
    if (stage == FIPS_STAGE_COMPUTE)
        return FIPS_CLUE_COMPUTES;
    if (stage != FIPS_STAGE_VERTEX || outline->left_code_out || !reaches(outline, "gl_Position") ||
        count_reached(outline, FIPS_GLSL_UNIFORM | FIPS_GLSL_MEMBER) ||
        reaches(outline, "ftransform"))
        return FIPS_CLUE_MOVES;
    return count_reached(outline, FIPS_GLSL_INPUT) || reaches(outline, "gl_Vertex")
               ? FIPS_CLUE_COPIES_VERTICES
               : FIPS_CLUE_MAKES_VERTICES;
}

static void add_comment(struct fips_text *clues, struct fips_token comment)
{
    /* Anything longer is prose, and not a title. */
    if (comment.length <= MAX_COMMENT_BYTES && is_meaningful(comment.at, comment.length))
        add(clues, FIPS_CLUE_COMMENT, comment.at, comment.length);
}

static void add_outline(struct fips_text *clues, const struct fips_outline *outline,
                        enum fips_stage stage)
{
    const struct fips_glsl_symbols *symbols = &outline->symbols;
    /* Earlier stages are often shared, and their comments are about their declarations. */
    if (stage == FIPS_STAGE_FRAGMENT || stage == FIPS_STAGE_COMPUTE)
        add_comment(clues, outline->comment);
    enum fips_clue_kind role = role_clue(outline, stage);
    if (role)
        add(clues, symbols->is_incomplete && role != FIPS_CLUE_COMPUTES ? FIPS_CLUE_MOVES : role,
            "", 0);
    uint32_t id = 1;
    for (; id <= symbols->count && clues->length < MAX_STAGE_BYTES; id++)
        if (symbols->all[id].name.length <= FIPS_MAX_CLUE_BYTES)
            add_symbol(clues, &symbols->all[id]);
    add_features(clues, outline);
    bool is_cut = id <= symbols->count || symbols->is_incomplete || !reaches(outline, "main");
    if (is_cut)
        add(clues, FIPS_CLUE_MORE_MACROS, "", 0);
    if (is_cut || outline->left_code_out)
        add(clues, FIPS_CLUE_MORE_CODE, "", 0);
}

char *fips_clues_of_stage(const struct fips_shader_source *source)
{
    struct fips_text clues = {0};
    char *name = fips_source_defined_name(source->text);
    if (name)
        add(&clues, FIPS_CLUE_NAME, name, strlen(name));
    free(name);
    if (source->length <= MAX_SOURCE_BYTES) {
        struct fips_token file = fips_source_file_name(source->text);
        if (file.length && file.length <= FIPS_MAX_CLUE_BYTES)
            add(&clues, FIPS_CLUE_COMMENT, file.at, file.length);
        struct fips_outline outline;
        fips_outline_read(&outline, source->text, source->is_es);
        fips_webgl_restore_names(&outline.symbols);
        add_outline(&clues, &outline, source->stage);
        fips_glsl_symbols_free(&outline.symbols);
    } else {
        add(&clues, FIPS_CLUE_MORE_MACROS, "", 0);
        add(&clues, FIPS_CLUE_MORE_CODE, "", 0);
        add(&clues, FIPS_CLUE_MOVES, "", 0);
    }
    if (clues.failed)
        fips_text_free(&clues);
    return clues.bytes;
}

/* Writes a source that uses the same uniforms, so that they are read like any others. */
char *fips_clues_of_uniforms(const char *uniforms)
{
    struct fips_text source = {0}, body = {0}, clues = {0};
    for (const char *at = uniforms; *at; at += *at == ';') {
        int length = (int)strcspn(at, ";"), type_length = (int)strcspn(at, " ;");
        fips_text_format(&source, "uniform %.*s;\n", length, at);
        fips_text_format(&body, "%.*s;", length - type_length, at + type_length);
        at += length;
    }
    fips_text_format(&source, "void main() {%s}", fips_text_string(&body));
    char *used = fips_clues_of_stage(&(struct fips_shader_source){
        .text = fips_text_string(&source), .length = source.length, .stage = FIPS_STAGE_NOT_GLSL});
    fips_text_add(&clues, used ? used : "");
    add(&clues, FIPS_CLUE_MORE_MACROS, "", 0);
    add(&clues, FIPS_CLUE_MORE_CODE, "", 0);
    free(used);
    fips_text_free(&source);
    fips_text_free(&body);
    return clues.bytes;
}
