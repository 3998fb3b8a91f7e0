/* Scripts rely on these keys: add to them, but never rename or remove one. */
#include <inttypes.h>
#include <jansson.h>
#include <math.h>

#include "analysis/verdict.h"
#include "cli.h"
#include "diff/formats.h"
#include "diff/wording.h"
#include "report/pacing.h"

enum {
    DIFF_VERSION = 1
};

static json_t *number(bool is_known, double value)
{
    return is_known && isfinite(value) ? json_real(value) : json_null();
}

static json_t *percent(const struct change *change, double log_ratio)
{
    return number(change->is_known && isfinite(log_ratio), 100 * expm1(log_ratio));
}

static json_t *describe_change(const struct change *change)
{
    return json_pack("{so so so}", "change_percent", percent(change, change->value), "low_percent",
                     percent(change, change->low), "high_percent", percent(change, change->high));
}

static json_t *describe_figure(const struct figure *figure, bool is_measured)
{
    json_t *object =
        json_pack("{so so ss sb}", "before_ms", number(is_measured, figure->ms[BEFORE]), "after_ms",
                  number(is_measured, figure->ms[AFTER]), "verdict", verdict_words[figure->verdict],
                  "fails", figure->gate == GATE_FAILED);
    json_object_set_new(object, "gate", json_pack("s?", gate_words[figure->gate]));
    json_object_update_new(object, describe_change(&figure->change));
    return object;
}

static json_t *describe_row_side(const struct row *row, enum side side)
{
    const struct identity *identity = row->identity[side];
    if (!identity)
        return json_null();
    return json_pack("{so so ss? sf}", "program",
                     identity->op == FIPS_OP_SHADER ? json_integer(identity->number) : json_null(),
                     "hash",
                     identity->hash ? json_sprintf("%08" PRIx32, identity->hash) : json_null(),
                     "label", *identity->label ? identity->label : NULL, "calls", row->calls[side]);
}

static json_t *describe_row(const struct row *row)
{
    const struct identity *identity = row_identity(row);
    bool is_op = identity->op != FIPS_OP_COUNT;
    json_t *object = json_pack(
        "{ss ss? ss? ss? sb so so}", "name", identity->title, "op",
        is_op ? fips_op_words[identity->op] : NULL, "label",
        *identity->label ? identity->label : NULL, "matched_by",
        !is_op && row->matched_by == MATCHED_BY_OP ? "name" : matched_by_words[row->matched_by],
        "edited", row_is_edited(row), "before", describe_row_side(row, BEFORE), "after",
        describe_row_side(row, AFTER));
    json_object_set_new(object, "description",
                        *identity->description ? json_string(identity->description) : json_null());
    json_object_update_new(object, describe_figure(&row->gpu, row->is_measured));
    json_object_set_new(object, "net", describe_change(&row->net));
    return object;
}

static json_t *describe_side(const struct comparison *comparison, enum side side)
{
    struct side_totals totals = side_totals(comparison, side);
    const struct samples *first = totals.first;
    json_t *counters = json_object();
    for (int i = 0; i < FIPS_COUNTER_COUNT; i++)
        json_object_set_new(counters, fips_counter_words[i], json_real(totals.counters[i]));
    return json_pack(
        "{ss so sI sI sI ss ss so ss so sI ss? so}", "verdict", first->verdict, "pacing",
        pacing_describe(&first->pacing), "captures", (json_int_t)comparison->counts[side], "frames",
        (json_int_t)totals.frames, "timed_frames", (json_int_t)totals.timed_frames, "renderer",
        first->renderer, "method", fips_method_words[first->method], "scene",
        first->selection.scene ? json_integer((json_int_t)first->selection.scene) : json_null(),
        "limit", fips_limit_words[first->limit], "low_1_percent_fps", number(true, totals.low_fps),
        "hitches", (json_int_t)totals.hitches, "worst_hitch", totals.worst_hitch,
        "counters_per_frame", counters);
}

static void add_totals(json_t *root, const struct comparison *comparison)
{
    const struct figure *totals = comparison->totals;
    json_t *account = comparison->has_account ? json_object() : json_null();
    for (int part = 0; comparison->has_account && part < FIPS_PART_COUNT; part++)
        json_object_set_new(account, fips_part_words[part],
                            describe_figure(&totals[TOTAL_ACCOUNT + part], true));
    json_t *stutter = describe_figure(&comparison->stutter, false);
    json_object_set_new(stutter, "before_ratio", number(true, comparison->stutter.ms[BEFORE]));
    json_object_set_new(stutter, "after_ratio", number(true, comparison->stutter.ms[AFTER]));
    json_object_update_new(
        root, json_pack("{so so so so so so so so so so}", "drift",
                        describe_change(&comparison->drift), "gpu_net",
                        describe_figure(&comparison->gpu_net, comparison->gpu_net.change.is_known),
                        "gpu", describe_figure(&totals[TOTAL_GPU], true), "unattributed",
                        describe_figure(&totals[TOTAL_UNATTRIBUTED], comparison->has_whole_gpu),
                        "frame", describe_figure(&totals[TOTAL_FRAME], true), "p50",
                        describe_figure(&totals[TOTAL_P50], true), "p99",
                        describe_figure(&totals[TOTAL_P99], true), "slowest_1_percent",
                        describe_figure(&totals[TOTAL_SLOWEST], true), "stutter", stutter,
                        "account", account));
    json_object_set_new(root, "busy",
                        describe_figure(&totals[TOTAL_BUSY], comparison->has_account));
    const struct figure *missed = &comparison->missed;
    bool is_known = missed->change.is_known;
    json_object_set_new(root, "missed",
                        json_pack("{so so so so ss ss?}", "before_percent",
                                  number(is_known, 100 * missed->ms[BEFORE]), "after_percent",
                                  number(is_known, 100 * missed->ms[AFTER]), "low_points",
                                  number(is_known, 100 * missed->change.low), "high_points",
                                  number(is_known, 100 * missed->change.high), "verdict",
                                  verdict_words[missed->verdict], "gate",
                                  gate_words[missed->gate]));
}

void diff_json(const struct comparison *comparison, FILE *out)
{
    json_t *rows = json_array(), *notes = json_array();
    json_t *functions = json_array();
    for (size_t i = 0; i < comparison->function_count; i++) {
        json_t *function = json_pack("{ss}", "name", comparison->functions[i].name);
        json_object_update_new(function, describe_figure(&comparison->functions[i].cpu, true));
        json_array_append_new(functions, function);
    }
    if (comparison->by == FIPS_BY_FUNCTION)
        json_array_extend(rows, functions);
    for (size_t i = 0; comparison->by != FIPS_BY_FUNCTION && i < comparison->row_count; i++)
        json_array_append_new(rows, describe_row(&comparison->rows[i]));
    struct warnings warnings = warnings_find(comparison);
    for (size_t i = 0; i < warnings.count; i++)
        json_array_append_new(notes, json_string(warnings.all[i]));
    warnings_free(&warnings);

    const struct limits *limits = &comparison->limits;
    json_t *root = must(json_pack(
        "{si ss ss so so ss? ss? sb so ss so so}", "version", DIFF_VERSION, "verdict",
        verdict_words[comparison->verdict], "explanation", comparison->explanation, "fail_above",
        number(limits->gpu_percent >= 0, limits->gpu_percent), "fail_stutter",
        number(limits->stutter_percent >= 0, limits->stutter_percent), "gate",
        gate_words[comparison->gate], "doubt", comparison->doubt, "fails", comparison->fails,
        "warnings", notes, "by", fips_by_words[comparison->by], "before",
        describe_side(comparison, BEFORE), "after", describe_side(comparison, AFTER)));
    json_object_set_new(root, "stopped", json_pack("s?", stop_words[comparison->stop]));
    json_object_set_new(root, "fail_missed",
                        number(limits->missed_percent >= 0, limits->missed_percent));
    add_totals(root, comparison);
    json_object_set_new(root, "rows", rows);
    json_object_set_new(root, "functions", functions);
    json_dumpf(root, out, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    fputc('\n', out);
    json_decref(root);
}
