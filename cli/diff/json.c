/* Scripts rely on these keys: add to them, but never rename or remove one. */
#include <inttypes.h>
#include <jansson.h>
#include <math.h>

#include "cli.h"
#include "diff/formats.h"
#include "diff/wording.h"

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
                  "fails", figure->fails);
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
    json_t *object =
        json_pack("{ss ss ss? ss? sb so so}", "name", identity->title, "op",
                  fips_op_words[identity->op], "label", *identity->label ? identity->label : NULL,
                  "matched_by", matched_by_words[row->matched_by], "edited", row_is_edited(row),
                  "before", describe_row_side(row, BEFORE), "after", describe_row_side(row, AFTER));
    json_object_update_new(object, describe_figure(&row->gpu, row->is_measured));
    return object;
}

static json_t *describe_side(const struct comparison *comparison, enum side side)
{
    const struct samples *first =
        &comparison->captures[side == BEFORE ? 0 : comparison->counts[BEFORE]];
    struct side_totals totals = side_totals(comparison, side);
    return json_pack("{sI sI sI ss ss}", "captures", (json_int_t)comparison->counts[side], "frames",
                     (json_int_t)totals.frames, "timed_frames", (json_int_t)totals.timed_frames,
                     "renderer", first->renderer, "method", fips_method_words[first->method]);
}

void diff_json(const struct comparison *comparison, FILE *out)
{
    json_t *rows = json_array(), *notes = json_array();
    for (size_t i = 0; i < comparison->row_count; i++)
        json_array_append_new(rows, describe_row(&comparison->rows[i]));
    struct warnings warnings = warnings_find(comparison);
    for (size_t i = 0; i < warnings.count; i++)
        json_array_append_new(notes, json_string(warnings.all[i]));
    warnings_free(&warnings);

    json_t *root = must(json_pack(
        "{si ss ss so sb so so so so so so so so}", "version", DIFF_VERSION, "verdict",
        verdict_words[comparison->verdict], "explanation", verdict_explanation(comparison),
        "fail_above", number(comparison->fail_above >= 0, comparison->fail_above), "fails",
        comparison->fails, "warnings", notes, "before", describe_side(comparison, BEFORE), "after",
        describe_side(comparison, AFTER), "drift", describe_change(&comparison->drift), "gpu_net",
        describe_figure(&comparison->gpu_net, comparison->gpu_net.change.is_known), "gpu",
        describe_figure(&comparison->gpu, true), "frame", describe_figure(&comparison->frame, true),
        "rows", rows));
    json_dumpf(root, out, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    fputc('\n', out);
    json_decref(root);
}
