/* A libFuzzer target: any bytes as an Intel OA recording, through each output format. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "oa/tally.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

/* NULL if the recording is refused. */
static char *decode(const uint8_t *data, size_t size, const struct oa_printer *printer)
{
    static struct input input;
    input.text = must(fmemopen((void *)data, size, "r"));
    struct oa_recording *recording = oa_recording_open(&input);
    char *text = NULL;
    if (!recording->error) {
        size_t length;
        FILE *out = must(open_memstream(&text, &length));
        oa_decode(recording, printer, true, out);
        fclose(out);
    }
    oa_recording_free(recording);
    fclose(input.text);
    return text;
}

static json_int_t sum_of(const json_t *rows, const char *key, const char *name)
{
    json_int_t sum = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *deltas = json_object_get(json_array_get(rows, i), key);
        sum += json_integer_value(json_object_get(deltas, name));
    }
    return sum;
}

/* The pairs add up to the totals, and so do the contexts. */
static void check_json(const char *text)
{
    json_t *root = json_loads(text, 0, NULL);
    json_t *totals = json_object_get(root, "totals"), *contexts = json_object_get(root, "contexts");
    bool has_pairs = json_array_size(json_object_get(root, "pairs"));
    require(json_is_array(contexts) &&
            (has_pairs ? json_object_size(totals) : json_is_null(totals)));
    const char *name;
    json_t *value;
    json_object_foreach(totals, name, value)
    {
        json_int_t total = json_integer_value(value);
        require(total == sum_of(json_object_get(root, "pairs"), "deltas", name));
        require(!json_array_size(contexts) || total == sum_of(contexts, "totals", name));
    }
    json_decref(root);
}

static void check_csv(const char *text)
{
    int expected = 0, commas = 0;
    for (; *text; text++) {
        commas += *text == ',';
        if (*text == '\n') {
            require(!expected || commas == expected);
            expected = commas;
            commas = 0;
        }
    }
}

static void check_text(const char *text)
{
    for (; *text; text++)
        require((unsigned char)*text >= ' ' || *text == '\n');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct {
        const struct oa_printer *printer;
        void (*check)(const char *text);
    } formats[] = {{&oa_json, check_json}, {&oa_csv, check_csv}, {&oa_text, check_text}};
    for (size_t i = 0; i < FIPS_COUNT(formats); i++) {
        char *text = decode(data, size, formats[i].printer);
        if (text)
            formats[i].check(text);
        free(text);
    }
    return 0;
}
