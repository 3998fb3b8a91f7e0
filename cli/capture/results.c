#include "capture/results.h"

#include <string.h>

#include "analysis/subjects.h"

static const char *string_at(const json_t *record, const char *key)
{
    return json_string_value(json_object_get(record, key));
}

bool results_read_subject(const struct fips_catalog *catalog, const json_t *record,
                          struct fips_subject *subject)
{
    json_int_t name = json_integer_value(json_object_get(record, "name"));
    *subject = (struct fips_subject){
        (uint32_t)fips_word_find(fips_key_words, string_at(record, "by")), (uint32_t)name};
    return name == subject->name && fips_subject_is_sound(catalog, *subject);
}

/* `head` begins a whole result. A refusal from a later release reads as the driver's. */
static bool read_result(const struct fips_catalog *catalog, const json_t *record,
                        const struct fips_result_field *fields, struct fips_result_head *head)
{
    for (; fields->word; fields++) {
        const json_t *value = json_object_get(record, fields->word);
        if (value && (!json_is_integer(value) || json_integer_value(value) < 0))
            return false;
        *(uint64_t *)((char *)head + fields->offset) = (uint64_t)json_integer_value(value);
    }
    const char *word = string_at(record, "refusal");
    int refusal = fips_word_find(fips_refusal_words, word ? word : "");
    head->refusal = refusal < 0 ? FIPS_REFUSED_DRIVER : (uint64_t)refusal;
    return results_read_subject(catalog, record, &head->subject) &&
           fips_result_is_sound(catalog, head);
}

bool results_apply_why(struct fips_catalog *catalog, const json_t *record)
{
    struct fips_why why = {0};
    if (!read_result(catalog, record, fips_why_fields, &why.head))
        return false;
    fips_results_put_why(&catalog->results, &why);
    return true;
}

/* A trial is written again after each round. */
static uint64_t keep_string(struct fips_catalog *catalog, const char *text, uint64_t before)
{
    return text && strcmp(text, fips_catalog_string(catalog, (uint32_t)before)) == 0
               ? before
               : fips_catalog_add_string(catalog, text, FIPS_MAX_LOG_BYTES);
}

/* False unless it is a list of words, or absent. */
static bool read_outputs(const json_t *list, uint64_t *outputs)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *word = json_string_value(json_array_get(list, i));
        if (!word)
            return false;
        int output = fips_word_find(fips_output_words, word);
        *outputs |= 1U << (output < 0 ? FIPS_OUTPUT_OTHER : output);
    }
    return !list || json_is_array(list);
}

bool results_apply_trial(struct fips_catalog *catalog, const json_t *record)
{
    struct fips_trial trial = {0};
    const json_t *not_compared = json_object_get(record, "not_compared");
    if (!read_result(catalog, record, fips_trial_fields, &trial.head) ||
        !read_outputs(not_compared, &trial.not_compared) ||
        !read_outputs(json_object_get(record, "differing_outputs"), &trial.differing_outputs))
        return false;
    /* Release 2 wrote no such list, and never compared these. */
    if (!not_compared && trial.compared_pixels)
        trial.not_compared =
            1U << FIPS_OUTPUT_DEPTH | 1U << FIPS_OUTPUT_STENCIL | 1U << FIPS_OUTPUT_INTEGERS;
    const struct fips_trial *before = &catalog->results.trials[trial.head.number % FIPS_MAX_TRIALS];
    trial.file = keep_string(catalog, string_at(record, "file"), before->file);
    trial.log = keep_string(catalog, string_at(record, "log"), before->log);
    fips_results_put_trial(&catalog->results, &trial);
    return true;
}

bool results_apply_warning(struct fips_catalog *catalog, const json_t *record)
{
    json_int_t numbers[4];
    static const char *const keys[] = {"number", "frame", "count", "shader"};
    for (size_t i = 0; i < FIPS_COUNT(keys); i++)
        if ((numbers[i] = json_integer_value(json_object_get(record, keys[i]))) < 0)
            return false;
    struct fips_results *results = &catalog->results;
    int op = fips_word_find(fips_op_words, string_at(record, "op"));
    struct fips_warning own = {(uint64_t)numbers[0], (uint64_t)numbers[1], (uint64_t)numbers[2],
                               op < 0 ? FIPS_OP_COUNT : (uint64_t)op, (uint64_t)numbers[3]};
    if (!own.number || own.number > FIPS_MIN(results->warning_count + 1, FIPS_MAX_WARNINGS) ||
        own.shader > catalog->last_name || catalog->names[own.shader].kind > FIPS_NAME_MERGED)
        return false;
    own.text =
        keep_string(catalog, string_at(record, "text"), results->warnings[own.number - 1].text);
    results->warnings[own.number - 1] = own;
    results->warning_count = FIPS_MAX(results->warning_count, own.number);
    return true;
}
