#include "analysis/trials.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/driver_words.h"
#include "analysis/prose.h"

enum {
    MOST_LOG_LINES = 20
};

const struct fips_trial *fips_trial_next(const struct fips_catalog *catalog,
                                         const struct fips_trial *previous)
{
    const struct fips_results *results = &catalog->results;
    uint64_t number =
        previous ? previous->head.number : fips_minus_or_zero(results->last_trial, FIPS_MAX_TRIALS);
    while (number < results->last_trial) {
        const struct fips_trial *trial = &results->trials[++number % FIPS_MAX_TRIALS];
        if (trial->head.number == number && fips_result_is_sound(catalog, &trial->head) &&
            trial->file < FIPS_MAX_STRING_BYTES && trial->log < FIPS_MAX_STRING_BYTES)
            return trial;
    }
    return NULL;
}

static bool is_measured(const struct fips_trial *trial)
{
    return trial->head.rounds && trial->before_ns;
}

static double percent_of(const struct fips_trial *trial, double ns)
{
    return is_measured(trial) ? 100 * ns / (double)trial->before_ns : NAN;
}

static double change_percent(const struct fips_trial *trial)
{
    return percent_of(trial, (double)trial->after_ns - (double)trial->before_ns);
}

static double margin_percent(const struct fips_trial *trial)
{
    return trial->margin_ns ? percent_of(trial, (double)trial->margin_ns) : NAN;
}

static void describe_change(const struct fips_trial *trial, struct fips_text *text)
{
    double change = change_percent(trial), margin = margin_percent(trial);
    fips_text_add(text, change < 0 ? "-" : "+");
    fips_text_decimal(text, fabs(change), 1, 0);
    fips_text_add(text, isnan(margin) ? "% (too few frames for an interval)" : "% +- ");
    if (!isnan(margin))
        fips_text_decimal(text, margin, 1, 0);
    fips_prose_figure(text, ", from ", (double)trial->before_ns / 1e6, " to ");
    fips_prose_figure(text, "", (double)trial->after_ns / 1e6, " ms");
    fips_text_add(text, fabs(change) <= margin ? ", which is no clear change" : "");
}

static uint64_t not_compared(const struct fips_trial *trial)
{
    return trial->not_compared || trial->compared_pixels ? trial->not_compared
                                                         : 1U << FIPS_OUTPUT_ALL;
}

static void describe_difference(const struct fips_trial *trial, struct fips_text *text)
{
    bool has_values =
        trial->differing_outputs & (1U << FIPS_OUTPUT_STORAGE | 1U << FIPS_OUTPUT_ATOMICS);
    fips_text_format(text, "; %" PRIu64 " %s%s", trial->differing_pixels,
                     has_values ? "value" : "pixel",
                     trial->differing_pixels == 1 ? " differs" : "s differ");
    if (trial->differing_outputs > 1U << FIPS_OUTPUT_COLOUR0) {
        fips_text_add(text, " in ");
        fips_outputs_describe(text, trial->differing_outputs);
    }
    fips_text_format(text, ", by at most %" PRIu64 "%s", trial->max_difference,
                     trial->max_is_integer ? "" : " of 255");
}

/* "No pixel differs" is said only if everything was compared. */
static void describe_pixels(const struct fips_trial *trial, struct fips_text *text)
{
    uint64_t left_out = not_compared(trial);
    if (trial->differing_pixels)
        describe_difference(trial, text);
    else if (!left_out)
        fips_text_add(text, trial->is_compute ? "; nothing that it stores differs"
                                              : "; no pixel differs");
    else if (trial->compared_pixels)
        fips_text_add(text, "; what was compared is the same");
    if (!left_out)
        return;
    fips_text_add(text, trial->compared_pixels ? "; not fully compared: " : "; not compared: ");
    fips_outputs_describe(text, left_out);
    if (trial->compare_repeats < trial->compare_draws)
        fips_text_format(text, " (%" PRIu64 " of %" PRIu64 " %s were compared)",
                         trial->compare_repeats, trial->compare_draws,
                         fips_calls_word(trial->is_compute));
}

static void describe(const struct fips_catalog *catalog, const struct fips_trial *trial,
                     struct fips_text *text)
{
    const struct fips_result_head *head = &trial->head;
    const char *file = fips_catalog_string(catalog, (uint32_t)trial->file),
               *slash = strrchr(file, '/');
    fips_subject_name(catalog, head->subject, text);
    fips_text_format(text, " with %s: ", slash ? slash + 1 : file);
    if (!is_measured(trial)) {
        fips_text_format(text, "not timed: %s",
                         head->refusal ? fips_refusal_reasons[head->refusal]
                                       : "the program has to run for longer");
        return;
    }
    describe_change(trial, text);
    describe_pixels(trial, text);
    if (fips_code_is_known(&trial->code_before) && fips_code_is_known(&trial->code_after)) {
        fips_text_add(text, "; ");
        fips_code_describe(&trial->code_before, &trial->code_after, text);
    }
    fips_text_add(text, trial->is_unedited ? "; the file does not change this stage" : "");
    fips_text_add(text, trial->has_other_edits ? "; its edits of other stages were left out" : "");
    if (head->repeats < head->draws)
        fips_text_format(text, "; timed on only %" PRIu64 " of %" PRIu64 " %s: %s", head->repeats,
                         head->draws, fips_calls_word(trial->is_compute),
                         fips_refusal_reasons[head->refusal]);
}

void fips_trial_print(struct fips_text *out, const struct fips_catalog *catalog,
                      const struct fips_trial *trial, int indent)
{
    struct fips_text words = {0};
    fips_text_format(&words, "%strial %" PRIu64 ", ", indent ? "" : "fips: ", trial->head.number);
    describe(catalog, trial, &words);
    fips_prose_wrap(out, indent, &words);
    const char *log = fips_catalog_string(catalog, (uint32_t)trial->log);
    for (int lines = 0; *log && lines < MOST_LOG_LINES; lines++) {
        size_t length = strcspn(log, "\r\n");
        fips_text_bytes(&words, log, length);
        fips_prose_wrap(out, indent + 4, &words);
        log += length + strspn(log + length, "\r\n");
    }
    if (*log)
        fips_text_format(out, "%*s...\n", indent + 4, "");
    fips_text_free(&words);
}

static bool is_superseded(const struct fips_catalog *catalog, const struct fips_trial *trial)
{
    for (const struct fips_trial *later = trial; (later = fips_trial_next(catalog, later));)
        if (later->head.subject.name == trial->head.subject.name &&
            strcmp(fips_catalog_string(catalog, (uint32_t)later->file),
                   fips_catalog_string(catalog, (uint32_t)trial->file)) == 0)
            return true;
    return false;
}

void fips_trials_print(struct fips_text *out, const struct fips_catalog *catalog, size_t most)
{
    for (const struct fips_trial *trial = NULL; (trial = fips_trial_next(catalog, trial));)
        if (!most || catalog->results.last_trial - trial->head.number < most ||
            !is_superseded(catalog, trial))
            fips_trial_print(out, catalog, trial, 2);
}

void fips_trial_json(const struct fips_catalog *catalog, const struct fips_trial *trial,
                     struct fips_text *json)
{
    const struct fips_result_head *head = &trial->head;
    struct fips_text text = {0};
    double change = change_percent(trial), margin = margin_percent(trial);
    fips_text_add(json, "{");
    fips_prose_number(json, "number", (double)head->number, 0);
    fips_prose_number(json, "pid", catalog->pid, 0);
    fips_prose_number(json, "frame", (double)head->frame, 0);
    fips_subject_name(catalog, head->subject, &text);
    fips_prose_string(json, "name", fips_text_string(&text));
    fips_prose_string(json, "file", fips_catalog_string(catalog, (uint32_t)trial->file));
    fips_text_clear(&text);
    describe(catalog, trial, &text);
    fips_prose_string(json, "text", fips_text_string(&text));
    fips_text_free(&text);
    fips_prose_number(json, "change_percent", change, 2);
    fips_prose_number(json, "change_percent_low", change - margin, 2);
    fips_prose_number(json, "change_percent_high", change + margin, 2);
    fips_prose_number(json, "before_ms", is_measured(trial) ? (double)trial->before_ns / 1e6 : NAN,
                      4);
    fips_prose_number(json, "after_ms", is_measured(trial) ? (double)trial->after_ns / 1e6 : NAN,
                      4);
    fips_prose_number(json, "rounds", (double)head->rounds, 0);
    fips_prose_number(json, "max_pixel_difference",
                      trial->compared_pixels ? (double)trial->max_difference : NAN, 0);
    fips_prose_number(json, "differing_pixels",
                      trial->compared_pixels ? (double)trial->differing_pixels : NAN, 0);
    fips_prose_key(json, "differing_outputs");
    fips_outputs_json(json, trial->differing_outputs);
    fips_prose_key(json, "not_compared");
    fips_outputs_json(json, not_compared(trial));
    fips_code_json(json, "code_before", &trial->code_before);
    fips_code_json(json, "code_after", &trial->code_after);
    fips_prose_flag(json, "unedited", trial->is_unedited);
    fips_prose_flag(json, "other_stages_edited", trial->has_other_edits);
    fips_prose_string(json, "refusal", head->refusal ? fips_refusal_words[head->refusal] : NULL);
    fips_prose_string(json, "log",
                      trial->log ? fips_catalog_string(catalog, (uint32_t)trial->log) : NULL);
    fips_text_add(json, "}");
}
