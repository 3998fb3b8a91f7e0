#include "records/outputs.h"

#define X(id, word, phrase) word,
const char *const fips_output_words[] = {FIPS_OUTPUT_NAMES(X) NULL};
#undef X
#define X(id, word, phrase) phrase,
static const char *const phrases[] = {FIPS_OUTPUT_NAMES(X)};
#undef X

void fips_outputs_json(struct fips_text *json, uint64_t outputs)
{
    fips_text_add(json, "[");
    for (size_t i = 0, written = 0; i < FIPS_COUNT(phrases); i++)
        if (outputs >> i & 1)
            fips_text_format(json, "%s\"%s\"", written++ ? "," : "", fips_output_words[i]);
    fips_text_add(json, "]");
}

void fips_outputs_describe(struct fips_text *text, uint64_t outputs)
{
    for (size_t i = 0, written = 0; i < FIPS_COUNT(phrases); i++) {
        const char *joint = outputs >> i > 1 ? ", " : " and ";
        if (outputs >> i & 1)
            fips_text_format(text, "%s%s", written++ ? joint : "", phrases[i]);
    }
}
