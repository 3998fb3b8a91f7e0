#include "recorder/warnings.h"

#include <stdlib.h>
#include <string.h>

#include "recorder/private.h"

enum {
    MOST_TEXT_BYTES = 240
};

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Messages of one kind differ in their times, sizes and names. */
static uint64_t hash_words(const char *text)
{
    uint64_t hash = FIPS_HASH_START;
    for (; *text; text++)
        hash = is_digit(*text) ? hash : fips_hash(hash, text, 1);
    return hash;
}

/* A driver's own thread sends a recompile's message long after the draw, but names the program:
 * Mesa as "program GLSL7" or "program 7", and NVIDIA in the second way. */
static uint32_t named_shader(const struct fips_catalog *catalog, const char *message)
{
    const char *at = strstr(message, "program ");
    if (!at)
        return 0;
    at += strlen("program ");
    at += strncmp(at, "GLSL", strlen("GLSL")) == 0 ? strlen("GLSL") : 0;
    unsigned long number = is_digit(*at) ? strtoul(at, NULL, 10) : 0;
    uint32_t id = number ? catalog->last_name : 0;
    while (id &&
           (catalog->names[id].kind != FIPS_NAME_PROGRAM || catalog->names[id].number != number))
        id--;
    return id;
}

/* Mesa gives a recompile's reasons in further messages, which it indents. */
static void add_reason(struct fips_recorder *recorder, const char *message)
{
    struct fips_catalog *catalog = recorder->setup.catalog;
    struct fips_warning *warning = recorder->new_warning;
    if (!warning)
        return;
    struct fips_text text = {0};
    message += strspn(message, " ");
    fips_text_format(&text, "%s; %.*s", fips_catalog_string(catalog, (uint32_t)warning->text),
                     (int)strcspn(message, "\n"), message);
    if (text.length <= MOST_TEXT_BYTES) {
        warning->text = fips_catalog_add_string(catalog, fips_text_string(&text), MOST_TEXT_BYTES);
        FIPS_TELL_SINKS(&recorder->sinks, warning, warning);
    }
    fips_text_free(&text);
}

static void add(struct fips_recorder *recorder, const char *message, uint32_t row)
{
    struct fips_catalog *catalog = recorder->setup.catalog;
    struct fips_results *results = &catalog->results;
    struct fips_warning own = {.frame = recorder->open->frame.number,
                               .shader = named_shader(catalog, message),
                               .op = FIPS_OP_SHADER,
                               .key = hash_words(message)};
    if (!own.shader) {
        own.shader = catalog->rows[row].shader;
        own.op = row ? catalog->rows[row].op : FIPS_OP_COUNT;
    }
    struct fips_warning *it = results->warnings, *end = it + results->warning_count;
    while (it < end && (it->key != own.key || it->shader != own.shader || it->op != own.op))
        it++;
    recorder->new_warning = it == end && results->warning_count < FIPS_MAX_WARNINGS ? it : NULL;
    if (recorder->new_warning) {
        size_t length = strcspn(message, "\n");
        while (length && strchr(" :", message[length - 1]))
            length--;
        own.text = fips_catalog_add_string(catalog, message, FIPS_MIN(length, MOST_TEXT_BYTES));
        own.number = ++results->warning_count;
        *it = own;
    } else if (it == end) {
        return;
    }
    /* At each power of two, so that a killed program's counts are at least half the truth. */
    it->count++;
    if (!(it->count & (it->count - 1)))
        FIPS_TELL_SINKS(&recorder->sinks, warning, it);
}

void fips_recorder_add_warning(struct fips_recorder *recorder, const char *message, uint32_t row)
{
    fips_recorder_lock(recorder);
    if (recorder->open && recorder->open->wanted && *message == ' ')
        add_reason(recorder, message);
    else if (recorder->open && recorder->open->wanted)
        add(recorder, message, row);
    fips_recorder_unlock(recorder);
}

void fips_warnings_stop(struct fips_recorder *recorder)
{
    const struct fips_results *results = &recorder->setup.catalog->results;
    for (size_t i = 0; i < results->warning_count; i++)
        FIPS_TELL_SINKS(&recorder->sinks, warning, &results->warnings[i]);
}
