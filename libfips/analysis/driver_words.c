#include "analysis/driver_words.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/prose.h"
#include "analysis/subjects.h"

static void add_figure(struct fips_text *text, uint64_t before, const uint64_t *after,
                       const char *unit)
{
    fips_text_format(text, "%" PRIu64, before);
    if (after && *after != before)
        fips_text_format(text, " to %" PRIu64, *after);
    fips_text_add(text, unit);
}

void fips_code_describe(const struct fips_code_facts *code, const struct fips_code_facts *after,
                        struct fips_text *text)
{
#define FIGURE(name, unit) add_figure(text, code->name, after ? &after->name : NULL, unit)
    if (code->instructions)
        FIGURE(instructions, " instructions");
    else
        FIGURE(bytes, " bytes of code");
    if (code->simd_width) {
        fips_text_add(text, " (SIMD");
        FIGURE(simd_width, ")");
    }
    if (code->registers) {
        fips_text_add(text, ", ");
        FIGURE(registers, " registers");
    }
    fips_text_add(text, " and ");
    if (code->spills || (after && after->spills))
        FIGURE(spills, " spills");
    else
        fips_text_add(text, "no spills");
#undef FIGURE
}

void fips_code_json(struct fips_text *json, const char *key, const struct fips_code_facts *code)
{
    fips_prose_key(json, key);
    if (!fips_code_is_known(code)) {
        fips_text_add(json, "null");
        return;
    }
    fips_text_add(json, "{");
#define X(name)                                                                                    \
    fips_prose_number(json, #name,                                                                 \
                      code->name || &code->name == &code->spills ? (double)code->name : NAN, 0);
    FIPS_CODE_FACTS(X)
#undef X
    fips_text_add(json, "}");
}

void fips_warning_name_row(const struct fips_catalog *catalog, const struct fips_warning *warning,
                           struct fips_text *text)
{
    if (warning->shader)
        fips_subject_name(catalog, (struct fips_subject){FIPS_BY_OP, (uint32_t)warning->shader},
                          text);
    else if (warning->op < FIPS_OP_COUNT)
        fips_text_add(text, fips_op_titles[warning->op]);
}

void fips_warnings_print(struct fips_text *out, const struct fips_catalog *catalog, size_t most)
{
    const struct fips_warning *all = catalog->results.warnings;
    size_t count = catalog->results.warning_count;
    bool is_shown[FIPS_MAX_WARNINGS] = {0};
    struct fips_text words = {0};
    fips_text_add(out, count ? "  The driver warns:\n" : "");
    for (size_t shown = 0; shown < (most ? FIPS_MIN(most, count) : count); shown++) {
        size_t next = count;
        for (size_t i = 0; i < count; i++)
            next = !is_shown[i] && (next == count || all[i].count > all[next].count) ? i : next;
        is_shown[next] = true;
        fips_warning_name_row(catalog, &all[next], &words);
        fips_text_add(&words, words.length ? ", " : "");
        if (all[next].count > 1)
            fips_text_format(&words, "%" PRIu64 " times from", all[next].count);
        else
            fips_text_add(&words, "once in");
        fips_text_format(&words, " frame %" PRIu64 ": %s", all[next].frame,
                         fips_catalog_string(catalog, (uint32_t)all[next].text));
        fips_prose_wrap(out, 4, &words);
    }
    if (most && count > most)
        fips_text_format(out, "    (%zu more; -v lists them)\n", count - most);
    fips_text_free(&words);
}
