#include "records/shaders.h"

#include <string.h>

#include "base/util.h"
#include "records/catalog.h"

const char *const fips_stage_words[] = {
    "vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute", NULL};

static const char *skip_word(const char *at, const char *word)
{
    at = at ? at + strspn(at, " \t") : NULL;
    return at && strncmp(at, word, strlen(word)) == 0 ? at + strlen(word) : NULL;
}

char *fips_source_defined_name(const char *source)
{
    for (const char *line = source; *line; line += strcspn(line, "\n"), line += *line != '\0') {
        const char *value = skip_word(skip_word(skip_word(line, "#"), "define"), "SHADER_NAME");
        if (!value || (*value != ' ' && *value != '\t'))
            continue;
        value += strspn(value, " \t\"");
        size_t length = 0;
        while (!strchr("\r\n\"", value[length]) &&
               !(value[length] == '/' && value[length + 1] && strchr("/*", value[length + 1])))
            length++;
        while (length && (value[length - 1] == ' ' || value[length - 1] == '\t'))
            length--;
        if (length)
            return strndup(value, FIPS_MIN(length, FIPS_MAX_LABEL_BYTES));
    }
    return NULL;
}
