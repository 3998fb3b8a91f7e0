#include "report/html/findings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdict_words.h"
#include "cli.h"
#include "report/html/graph.h"
#include "report/scenes.h"

json_t *findings_op_key(const struct fips_catalog *catalog, const struct fips_row *row)
{
    return json_sprintf("%" PRIx64, fips_shader_identity(catalog, row));
}

json_t *findings_line_key(const struct fips_summary *summary, const struct fips_line *line)
{
    uint32_t id = line->name ? (uint32_t)(line->name - line->catalog->names) : 0;
    bool splits = fips_key_traits[summary->by] & FIPS_KEY_SPLITS;
    if (summary->by == FIPS_BY_OP ||
        (summary->by == FIPS_BY_DRAW && (!id || line->name->kind != FIPS_NAME_DRAW)) ||
        (splits && (id || strcmp(line->title, fips_op_titles[line->op]) == 0)))
        return findings_op_key(line->catalog, &(struct fips_row){.op = line->op, .shader = id});
    return splits ? json_string(line->title) : json_integer(id);
}

static json_t *describe_source(const struct report *report, const struct fips_source *source)
{
    struct fips_text verdict = {0}, loads = {0}, notes = {0}, brief = {0};
    struct fips_summary summary;
    must_succeed(fips_summary_init(&summary, source, 1, &report->view));
    fips_verdict_describe(&summary, &verdict);
    fips_loads_describe(&summary, &loads);
    fips_text_add(&loads, " ");
    fips_left_out_describe(&summary, &loads);
    fips_verdict_abridge(&summary, &brief);
    fips_summary_notes(&summary, &notes);
    json_t *graph = graph_describe(&summary);
    fips_summary_free(&summary);
    json_t *findings = json_pack("{ss ss ss ss so}", "verdict", fips_text_string(&verdict), "loads",
                                 fips_text_string(&loads), "brief", fips_text_string(&brief),
                                 "notes", fips_text_string(&notes), "graph", graph);
    fips_text_free(&verdict);
    fips_text_free(&loads);
    fips_text_free(&brief);
    fips_text_free(&notes);
    return findings;
}

json_t *findings_describe(const struct report *report)
{
    size_t count;
    struct run_scene *scenes = scenes_list(report->sources, 1, &count);
    json_t *findings = json_array();
    json_array_append_new(findings, describe_source(report, report->sources));
    for (size_t i = 0; count > 1 && i < count; i++)
        json_array_append_new(findings, describe_source(report, &scenes[i].source));
    free(scenes);
    return findings;
}
