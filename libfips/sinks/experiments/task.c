#include "sinks/experiments/task.h"

void fips_task_result_add(struct fips_task_result *sum, struct fips_task_result *more)
{
    sum->cost_ns += more->cost_ns;
    sum->draws += more->draws;
    sum->refusal = sum->refusal ? sum->refusal : more->refusal;
    if (more->stopped_at && (!sum->stopped_at || more->stopped_at < sum->stopped_at))
        sum->stopped_at = more->stopped_at;
    if (!sum->log.length)
        fips_text_add(&sum->log, fips_text_string(&more->log));
    if (!fips_pixel_sets_merge(&sum->pixels, &more->pixels)) {
        sum->refusal = sum->refusal ? sum->refusal : FIPS_REFUSED_TARGET;
        return;
    }
    for (size_t i = 0; i < FIPS_COUNT(sum->code); i++)
        sum->code[i] = fips_code_is_known(&sum->code[i]) ? sum->code[i] : more->code[i];
    sum->has_more_bands |= more->has_more_bands;
    sum->repeats += more->repeats;
    sum->corner_fragments += more->corner_fragments;
    fips_work_add(&sum->as_is, &more->as_is);
    fips_work_add(&sum->variant, &more->variant);
    fips_facts_add(&sum->facts, &more->facts);
    fips_comparison_merge(&sum->comparison, &more->comparison);
}

void fips_task_result_clear(struct fips_task_result *result)
{
    fips_pixel_sets_free(&result->pixels);
    fips_comparison_free_images(&result->comparison);
    fips_text_free(&result->log);
    *result = (struct fips_task_result){0};
}
