#include <jansson.h>

#include "analysis/verdict.h"
#include "cli.h"
#include "doctor/print.h"

static json_t *by_part(const struct trial *trial, const double *figures)
{
    json_t *parts = json_object();
    for (enum part part = 0; part < PART_COUNT; part++)
        if (trial->size.repeats[part])
            json_object_set_new(parts, part_titles[part], json_real(figures[part]));
    return parts;
}

static json_t *describe_grade(const struct trial *trial, struct grade grade)
{
    if (!grade.available)
        return json_null();
    return json_pack("{so sf sf sf sb ss}", "shares", by_part(trial, grade.shares), "gpu_ms",
                     grade.total_ms, "worst_points", grade.error.worst_points, "total_percent",
                     grade.error.total_percent, "good", grade.good, "against",
                     grade.in_frame ? "in_frame" : "truth");
}

static json_t *describe_trial(const struct trial *trial)
{
    json_t *methods = json_object();
    for (enum fips_method method = 0; method < FIPS_METHOD_COUNT; method++)
        json_object_set_new(methods, fips_method_words[method],
                            describe_grade(trial, grade_method(trial, method)));
    struct grade in_frame = grade_against(&trial->in_frame, &trial->in_frame);
    in_frame.in_frame = true;
    return json_pack("{so so so}", "truth",
                     describe_grade(trial, grade_against(&trial->truth, &trial->truth)), "in_frame",
                     describe_grade(trial, in_frame), "methods", methods);
}

static json_t *describe_columns(const double *ms)
{
    return json_pack("{sf sf sf sf}", "program_ms", ms[ACCOUNT_PROGRAM], "sleep_ms",
                     ms[ACCOUNT_SLEEP], "gl_ms", ms[ACCOUNT_GL], "wait_ms", ms[ACCOUNT_GPU_WAIT]);
}

static json_t *describe_account(const struct findings *findings)
{
    struct account_grade grade = grade_account(findings);
    if (!grade.available)
        return json_null();
    return json_pack("{so so sf ss sb}", "truth", describe_columns(grade.true_ms), "measured",
                     describe_columns(grade.measured_ms), "worst_points", grade.worst_points,
                     "limit", fips_limit_words[findings->default_run.limit], "good", grade.good);
}

static json_t *describe_standing(struct standing standing)
{
    if (!standing.available)
        return json_null();
    return json_pack("{ss sf sf sb}", "method", fips_method_words[standing.method], "worst_points",
                     standing.error.worst_points, "total_percent", standing.error.total_percent,
                     "good", standing.good);
}

void findings_print_json(const struct findings *findings)
{
    const struct trial *busy = &findings->trials[TRIAL_BUSY];
    json_t *root = must(json_pack("{ss ss si ss}", "renderer", findings->renderer, "gl_version",
                                  findings->version, "frames", findings->frames, "auto",
                                  fips_method_words[busy->methods[FIPS_METHOD_AUTO].method]));
    json_object_update_new(root, describe_trial(busy));
    json_object_update_new(root,
                           json_pack("{so so so so}", "calls_ms", by_part(busy, findings->calls_ms),
                                     "starved", describe_trial(&findings->trials[TRIAL_STARVED]),
                                     "account", describe_account(findings), "best",
                                     describe_standing(best_standing(findings))));
    json_object_set_new(root, "machine_was_busy", json_boolean(machine_was_busy(findings)));
    json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(4));
    putchar('\n');
    json_decref(root);
}
