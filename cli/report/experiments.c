#include "report/experiments.h"

#include "analysis/driver_words.h"
#include "analysis/trials.h"
#include "analysis/why.h"
#include "cli.h"

static json_t *parse(struct fips_text *text)
{
    json_t *value = must(json_loads(fips_text_string(text), 0, NULL));
    fips_text_free(text);
    return value;
}

json_t *experiments_describe_why(const struct fips_summary *summary, const struct fips_line *line)
{
    struct fips_explanation explanation;
    struct fips_text text = {0};
    if (!fips_why_explain(summary, line, &explanation))
        return NULL;
    fips_why_json(&explanation, &text);
    return parse(&text);
}

json_t *experiments_describe_trials(const struct report *report)
{
    json_t *trials = json_array();
    for (size_t i = 0; i < report->source_count; i++) {
        const struct fips_catalog *catalog = report->sources[i].catalog;
        for (const struct fips_trial *trial = NULL; (trial = fips_trial_next(catalog, trial));) {
            struct fips_text text = {0};
            fips_trial_json(catalog, trial, &text);
            json_array_append_new(trials, parse(&text));
        }
    }
    return trials;
}

json_t *experiments_describe_warnings(const struct report *report)
{
    json_t *warnings = json_array();
    for (size_t i = 0; i < report->source_count; i++) {
        const struct fips_catalog *catalog = report->sources[i].catalog;
        const struct fips_warning *all = catalog->results.warnings;
        for (const struct fips_warning *it = all; it < all + catalog->results.warning_count; it++) {
            struct fips_text row = {0};
            fips_warning_name_row(catalog, it, &row);
            json_array_append_new(
                warnings, json_pack("{ss sI sI ss? ss? so sI}", "text",
                                    fips_catalog_string(catalog, (uint32_t)it->text), "count",
                                    (json_int_t)it->count, "frame", (json_int_t)it->frame, "row",
                                    row.bytes, "op", fips_op_words[it->op], "program",
                                    it->shader ? json_integer(catalog->names[it->shader].number)
                                               : json_null(),
                                    "pid", (json_int_t)catalog->pid));
            fips_text_free(&row);
        }
    }
    return warnings;
}
