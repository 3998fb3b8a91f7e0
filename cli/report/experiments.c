#include "report/experiments.h"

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
