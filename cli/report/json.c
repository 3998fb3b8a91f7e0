/* Scripts rely on these keys: add to them, but never rename or remove one. */
#include <inttypes.h>
#include <jansson.h>
#include <string.h>

#include "cli.h"
#include "report/formats.h"

enum {
    REPORT_VERSION = 1
};

static json_t *count(uint64_t value)
{
    return json_integer((json_int_t)FIPS_MIN(value, INT64_MAX));
}

static json_t *measured(bool is_measured, double value)
{
    return is_measured ? json_real(value) : json_null();
}

static json_t *string_or_null(const struct fips_catalog *catalog, uint32_t string)
{
    return string ? json_string(fips_catalog_string(catalog, string)) : json_null();
}

static json_t *describe_line(const struct fips_line *line)
{
    struct fips_text title = {0};
    fips_line_title(line, &title);
    json_t *row =
        json_pack("{ss ss}", "name", fips_text_string(&title), "op", fips_op_words[line->op]);
    fips_text_free(&title);

    const struct fips_name *name = line->name;
    if (name)
        json_object_update_new(
            row,
            json_pack("{so so so}", "program",
                      name->kind == FIPS_NAME_MERGED ? json_null() : count(name->number), "hash",
                      name->hash ? json_sprintf("%08" PRIx32, name->hash) : json_null(), "label",
                      string_or_null(line->catalog, name->label)));
    json_object_update_new(row, json_pack("{so so so sf so sb so s{}}", "gpu_ms",
                                          measured(line->has_gpu, line->gpu_ms), "percent",
                                          measured(line->has_gpu, line->percent), "cpu_ms",
                                          measured(line->has_cpu, line->cpu_ms), "calls",
                                          line->calls, "timed_frames", count(line->timed_frames),
                                          "few_frames", line->few_frames, "pid",
                                          count(line->catalog->pid), "counters"));
    return row;
}

static json_t *describe_notes(const struct fips_summary *summary)
{
    struct fips_text text = {0};
    fips_summary_notes(summary, &text);
    json_t *notes = json_array();
    for (const char *note = fips_text_string(&text), *end; (end = strchr(note, '\n'));
         note = end + 1)
        json_array_append_new(notes, json_stringn(note, (size_t)(end - note)));
    fips_text_free(&text);
    return notes;
}

static json_t *describe_frame_times(const struct fips_summary *summary)
{
    return json_pack("{sf sf sf sf sf}", "mean", summary->frame_ms.mean, "p50",
                     summary->frame_ms.p50, "p90", summary->frame_ms.p90, "p99",
                     summary->frame_ms.p99, "max", summary->frame_ms.max);
}

/* The figures that the whole capture and each process have alike. */
static void describe_overview(json_t *object, const struct fips_summary *summary)
{
    const struct fips_frame_totals *sums = &summary->sums;
    json_object_update_new(
        object,
        json_pack("{ss ss so so ss so so sf so so}", "renderer", summary->renderer, "method",
                  fips_method_words[summary->method], "frames", count(sums->frames), "timed_frames",
                  count(sums->timed_frames), "frame_end", fips_frame_end_words[summary->frame_end],
                  "frame_ms", describe_frame_times(summary), "gpu_ms",
                  measured(summary->has_gpu, summary->gpu_ms), "cost_percent",
                  summary->cost_percent, "dropped_spans", count(sums->dropped_spans),
                  "merged_programs", count(sums->merged_programs)));
}

static void summarise(struct fips_summary *summary, const struct fips_source *sources,
                      size_t source_count)
{
    must(fips_summary_init(summary, sources, source_count) ? summary : NULL);
}

static json_t *describe_process(const struct fips_source *source)
{
    struct fips_summary summary;
    summarise(&summary, source, 1);
    json_t *process = json_pack("{so so}", "pid", count(source->catalog->pid), "command",
                                string_or_null(source->catalog, source->catalog->command));
    describe_overview(process, &summary);
    fips_summary_free(&summary);
    return process;
}

void report_json(const struct report *report, FILE *out)
{
    struct fips_summary summary;
    summarise(&summary, report->sources, report->source_count);
    json_t *rows = json_array(), *counters = json_object(), *processes = json_array();
    for (size_t i = 0; i < summary.line_count; i++)
        json_array_append_new(rows, describe_line(&summary.lines[i]));
    for (int i = 0; i < FIPS_COUNTER_COUNT; i++)
        json_object_set_new(counters, fips_counter_words[i], count(summary.sums.counters.all[i]));
    for (size_t i = 0; i < report->source_count; i++)
        json_array_append_new(processes, describe_process(&report->sources[i]));

    json_t *root = must(json_pack("{si}", "version", REPORT_VERSION));
    describe_overview(root, &summary);
    json_object_update_new(root,
                           json_pack("{so so so so}", "notes", describe_notes(&summary), "rows",
                                     rows, "counters", counters, "processes", processes));
    json_dumpf(root, out, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    fputc('\n', out);
    json_decref(root);
    fips_summary_free(&summary);
}
