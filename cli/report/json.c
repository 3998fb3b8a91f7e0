/* Scripts rely on these keys: add to them, but never rename or remove one. */
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/columns.h"
#include "analysis/findings.h"
#include "analysis/functions.h"
#include "analysis/keys.h"
#include "analysis/trend_words.h"
#include "analysis/verdict.h"
#include "analysis/verdict_words.h"
#include "cli.h"
#include "report/cpu.h"
#include "report/experiments.h"
#include "report/formats.h"
#include "report/pacing.h"
#include "report/places.h"
#include "report/scenes.h"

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

static void set_string(void *object, const char *member, const char *value)
{
    json_object_set_new(object, member, value ? json_string(value) : json_null());
}

static void set_number(void *object, const char *member, int64_t value)
{
    json_object_set_new(object, member, value < 0 ? json_null() : json_integer(value));
}

static json_t *describe_path(const struct fips_line *line)
{
    json_t *path = json_array();
    for (const struct fips_name *name = line->name; name;
         name = name->parent ? &line->catalog->names[name->parent] : NULL)
        json_array_insert_new(path, 0,
                              json_string(fips_catalog_string(line->catalog, name->label)));
    return path;
}

static json_t *describe_value(const struct fips_column *column, double value)
{
    if (isnan(value))
        return json_null();
    if (column->unit == FIPS_UNIT_FLAG)
        return json_boolean(value);
    return column->unit == FIPS_UNIT_COUNT ? count((uint64_t)value) : json_real(value);
}

static json_t *describe_counters(const struct fips_summary *summary, const struct fips_line *line)
{
    json_t *counters = json_object();
    for (size_t i = 0; i < summary->counter_count; i++)
        json_object_set_new(counters, summary->counters[i].name,
                            measured(line->counters[i].measured, line->counters[i].value));
    return counters;
}

static json_t *describe_counter_columns(const struct fips_summary *summary)
{
    json_t *columns = json_object();
    for (size_t i = 0; i < summary->counter_count; i++) {
        const struct fips_counter_column *column = &summary->counters[i];
        const char *kind = fips_counter_kind_word(column->derived, column->averaged);
        json_object_set_new(columns, column->name,
                            json_pack("{ss ss}", "unit", column->unit, "kind", kind));
    }
    return columns;
}

static json_t *describe_line(const struct fips_summary *summary, const struct fips_line *line)
{
    const struct fips_key *key = &fips_keys[summary->by];
    bool nests = fips_key_traits[summary->by] & FIPS_KEY_NESTS;
    json_t *row = json_pack("{ss}", "name", line->title);
    if (summary->by == FIPS_BY_OP)
        set_string(row, "op", fips_op_words[line->op]);
    if (nests)
        json_object_set_new(row, "path", describe_path(line));
    /* In a tree, even the line of the rows that lack the key has every member. */
    if (key->describe && (line->name || nests))
        key->describe(line->catalog, line->name ? line->name : line->catalog->names,
                      &(struct fips_members){set_string, set_number, row});
    if (summary->by == FIPS_BY_PASS && line->name)
        set_string(row, "main_shader",
                   line->main_shader ? fips_shader_words(line->catalog, line->main_shader) : NULL);
    if (nests)
        json_object_set_new(row, "self_gpu_ms", measured(line->has_gpu, line->self_gpu_ms));
    FIPS_EACH_COLUMN (column, FIPS_IN_JSON)
        json_object_set_new(row, column->name,
                            describe_value(column, fips_column_value(column, line)));
    places_describe(row, summary, line);
    set_number(row, "pid", line->catalog->pid);
    json_object_set_new(row, "counters", describe_counters(summary, line));
    json_t *why = experiments_describe_why(summary, line);
    if (why)
        json_object_set_new(row, "why", why);
    return row;
}

/* NULL gives null. */
static json_t *describe_account(const double *ms)
{
    json_t *account = ms ? json_object() : json_null();
    for (int part = 0; ms && part < FIPS_PART_COUNT; part++) {
        char *key = format_string("%s_ms", fips_part_words[part]);
        json_object_set_new(account, key, json_real(ms[part]));
        free(key);
    }
    return account;
}

static json_t *thread_name(const struct fips_catalog *catalog, uint32_t id)
{
    return json_string(cpu_thread_name(catalog, id));
}

static json_t *describe_hitch(const struct fips_hitch *hitch, const struct fips_catalog *catalog)
{
    struct fips_text text = {0}, culprit = {0};
    double account_ms[FIPS_PART_COUNT];
    for (int part = 0; part < FIPS_PART_COUNT; part++)
        account_ms[part] = (double)hitch->account[part] / 1e6;
    fips_hitch_describe(hitch, catalog, &text);
    if (hitch->culprit)
        fips_row_name(catalog, hitch->culprit, &culprit);
    json_t *object = json_pack(
        "{so sf ss sf so so ss sf ss? so so}", "frame", count(hitch->frame), "ms",
        (double)hitch->duration_ns / 1e6, "cause", fips_cause_words[fips_hitch_cause(hitch)],
        "cause_ms", FIPS_MIN(hitch->cause_ns, (double)hitch->duration_ns) / 1e6, "program",
        hitch->has_program ? count(hitch->program) : json_null(), "pid", count(catalog->pid),
        "text", fips_text_string(&text), "growth_ms", hitch->growth_ns / 1e6, "culprit",
        culprit.bytes, "repeats", count(hitch->repeats), "account",
        describe_account(catalog->has_guessed_accounts ? NULL : account_ms));
    json_object_set_new(object, "thread",
                        hitch->thread ? thread_name(catalog, hitch->thread - 1) : json_null());
    set_string(object, "function",
               hitch->function ? fips_function_name(catalog, hitch->function) : NULL);
    fips_text_free(&text);
    fips_text_free(&culprit);
    return object;
}

static json_t *describe_hitches(const struct fips_summary *summary)
{
    json_t *hitches = json_array();
    for (size_t i = 0; i < summary->hitch_count; i++)
        json_array_append_new(
            hitches, describe_hitch(&summary->hitches[i].worst, summary->hitches[i].catalog));
    return hitches;
}

static json_t *describe_memory(const struct fips_memory *memory)
{
    json_t *classes = json_object();
    for (int i = 0; i < FIPS_MEMORY_CLASS_COUNT; i++)
        json_object_set_new(
            classes, fips_memory_words[i],
            json_pack("{so so}", "live", count(memory->live[i]), "peak", count(memory->peak[i])));
    return classes;
}

static json_t *describe_objects(const struct report *report)
{
    json_t *list = json_array();
    for (size_t i = 0; i < report->source_count; i++) {
        const struct fips_catalog *catalog = report->sources[i].catalog;
        const struct fips_objects *objects = &catalog->objects;
        for (const struct fips_object *it = objects->all; it < objects->all + objects->count;
             it++) {
            struct fips_text title = {0};
            fips_object_title(it, &title);
            json_array_append_new(
                list,
                json_pack("{ss ss ss ss? ss? so so so sb so so so so}", "name",
                          fips_text_string(&title), "kind", fips_object_type_words[it->type],
                          "class", fips_memory_words[it->class], "label",
                          *it->label ? it->label : NULL, "shape", *it->shape ? it->shape : NULL,
                          "number", count(it->name), "count", count(it->count), "bytes",
                          count(it->bytes), "every_frame", it->is_streamed, "upload_frames",
                          count(it->upload_frames), "upload_bytes", count(it->upload_bytes),
                          "frame", count(objects->frame), "pid", count(catalog->pid)));
            fips_text_free(&title);
        }
    }
    return list;
}

static json_t *rate(double ms)
{
    return measured(ms > 0, ms > 0 ? 1000 / ms : 0);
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

static json_t *describe_findings(const struct fips_summary *summary,
                                 const struct fips_command_words *words)
{
    struct fips_findings findings;
    fips_findings_init(&findings, summary, words);
    json_t *list = json_array();
    for (const struct fips_finding *it = findings.all; it < findings.all + findings.count; it++) {
        const struct fips_advice *advice = &it->advice;
        const struct fips_name *name =
            it->line && summary->by == FIPS_BY_OP ? it->line->name : NULL;
        json_array_append_new(
            list,
            json_pack("{ss ss ss ss? so sf}", "text", fips_text_string(&it->text), "question",
                      advice->question, "command", fips_text_string(&advice->command), "run_under",
                      advice->run_under.bytes, "hash",
                      name && name->hash ? json_sprintf("%08" PRIx32, name->hash) : json_null(),
                      "saving_ms", it->saving_ms));
    }
    fips_findings_free(&findings);
    return list;
}

static json_t *describe_frame_times(const struct fips_summary *summary)
{
    return json_pack("{sf sf sf sf sf}", "mean", summary->frame_ms.mean, "p50",
                     summary->frame_ms.p50, "p90", summary->frame_ms.p90, "p99",
                     summary->frame_ms.p99, "max", summary->frame_ms.max);
}

static json_t *describe_threads(const struct fips_summary *summary)
{
    static const char *const roles[] = {"render", "program", "driver"};
    json_t *threads = json_array();
    for (const struct fips_listed_thread *it = summary->threads;
         it < summary->threads + summary->thread_count; it++)
        json_array_append_new(
            threads, json_pack("{so so sf sf ss}", "name", thread_name(it->catalog, it->id), "tid",
                               count(it->catalog->threads[it->id].tid), "cpu_ms", it->cpu_ms,
                               "queued_ms", it->queued_ms, "role", roles[it->role]));
    return threads;
}

static json_t *describe_trends(const struct report *report)
{
    json_t *list = json_array();
    for (const struct fips_source *source = report->sources;
         source < report->sources + report->source_count; source++) {
        struct fips_trend_list trends;
        fips_trends_find(&source->totals->trends, &trends);
        for (const struct fips_trend *it = trends.all; it < trends.all + trends.count; it++) {
            struct fips_text text = {0};
            fips_trend_describe(it, source, &text);
            json_array_append_new(
                list, json_pack("{ss sf ss so}", "what", fips_trend_what(it), "per_second",
                                it->per_second / (it->is_memory ? 1 : 1e6), "text",
                                fips_text_string(&text), "pid", count(source->catalog->pid)));
            fips_text_free(&text);
        }
    }
    return list;
}

static json_t *describe_verdict(const struct fips_summary *summary)
{
    const struct fips_listed_thread *thread = &summary->limit_thread;
    struct fips_text text = {0};
    fips_verdict_describe(summary, &text);
    json_t *keys = json_pack(
        "{ss so so so sf sf}", "verdict", fips_text_string(&text), "pacing",
        pacing_describe(&summary->pacing), "threads", describe_threads(summary), "limit_thread",
        thread->catalog ? thread_name(thread->catalog, thread->id) : json_null(), "idle_s",
        (double)summary->sums.idle_ns / 1e9, "stopped_s", (double)summary->sums.stopped_ns / 1e9);
    fips_text_free(&text);
    return keys;
}

/* The figures that the whole capture, each process and each scene have alike. */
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
    json_object_update_new(object,
                           json_pack("{ss s{so so so}}", "bound", fips_bound_word(summary->limit),
                                     "fps", "mean", rate(summary->frame_ms.mean), "low_1_percent",
                                     rate(summary->frame_ms.worst_1_percent), "low_0_1_percent",
                                     rate(summary->frame_ms.worst_01_percent)));
    json_object_update_new(
        object,
        json_pack("{ss so so}", "limit", fips_limit_words[summary->limit], "account",
                  describe_account(summary->has_account ? summary->account_ms : NULL),
                  "unattributed_ms", measured(summary->has_whole_gpu, summary->unattributed_ms)));
    json_object_update_new(object, describe_verdict(summary));
}

static json_t *describe_lines(struct fips_summary *summary)
{
    if (fips_listed_cpu_lines(summary))
        return cpu_describe_lines(summary);
    /* The summary orders groups as a tree, but the JSON's rows are documented as sorted by GPU
     * time. */
    if (summary->line_count)
        qsort(summary->lines, summary->line_count, sizeof *summary->lines, fips_line_compare);
    json_t *rows = json_array();
    for (size_t i = 0; i < summary->line_count; i++)
        json_array_append_new(rows, describe_line(summary, &summary->lines[i]));
    return rows;
}

static json_t *describe_scenes(const struct report *report)
{
    size_t count_of_scenes;
    struct run_scene *all = scenes_list(report->sources, report->source_count, &count_of_scenes);
    json_t *scenes = json_array();
    for (const struct run_scene *it = all; it < all + count_of_scenes; it++) {
        struct fips_summary summary;
        must_succeed(fips_summary_init(&summary, &it->source, 1, &report->view));
        json_t *scene =
            json_pack("{so so so so ss sb ss?}", "number", count(it->number), "pid",
                      count(it->source.catalog->pid), "start", count(it->scene.start), "end",
                      count(it->scene.end), "kind", it->scene.is_loading ? "loading" : "steady",
                      "main", it->is_main, "mark", *it->scene.mark ? it->scene.mark : NULL);
        describe_overview(scene, &summary);
        json_object_set_new(scene, "rows", describe_lines(&summary));
        struct fips_command_words words = report->words;
        words.selection = (struct fips_text){0};
        fips_text_add(&words.selection, fips_text_string(&report->words.selection));
        if (!it->is_main && !report->sources->segments && report->source_count == 1)
            fips_text_format(&words.selection, " --scene %zu", it->number);
        json_object_set_new(scene, "findings", describe_findings(&summary, &words));
        fips_text_free(&words.selection);
        json_object_set_new(scene, "hitches", describe_hitches(&summary));
        json_array_append_new(scenes, scene);
        fips_summary_free(&summary);
    }
    free(all);
    return scenes;
}

static json_t *describe_hangs(const struct capture *capture)
{
    json_t *list = json_array();
    for (size_t i = 0; i < capture->process_count; i++) {
        const struct fips_catalog *catalog = &capture->processes[i]->run.catalog;
        const struct fips_hang *hang = &catalog->hang;
        if (!hang->seconds)
            continue;
        struct fips_text text = {0};
        uint32_t hash = catalog->names[catalog->rows[hang->row].shader].hash;
        fips_hang_describe(catalog, &text);
        json_array_append_new(list,
                              json_pack("{so ss so so so ss}", "pid", count(catalog->pid), "call",
                                        fips_catalog_string(catalog, hang->call), "frame",
                                        count(hang->frame), "seconds", count(hang->seconds), "hash",
                                        hash ? json_sprintf("%08" PRIx32, hash) : json_null(),
                                        "text", fips_text_string(&text)));
        fips_text_free(&text);
    }
    return list;
}

static json_t *describe_process(const struct fips_source *source)
{
    struct fips_summary summary;
    must_succeed(fips_summary_init(&summary, source, 1, &(struct fips_view){0}));
    json_t *process =
        json_pack("{so so}", "pid", count(source->catalog->pid), "command",
                  source->catalog->command
                      ? json_string(fips_catalog_string(source->catalog, source->catalog->command))
                      : json_null());
    describe_overview(process, &summary);
    fips_summary_free(&summary);
    return process;
}

void report_json(const struct report *report, FILE *out)
{
    struct fips_summary summary;
    must_succeed(fips_summary_init(&summary, report->sources, report->source_count, &report->view));
    json_t *rows = describe_lines(&summary), *counters = json_object(), *processes = json_array();
    for (int i = 0; i < FIPS_COUNTER_COUNT; i++)
        json_object_set_new(counters, fips_counter_words[i], count(summary.sums.counters.all[i]));
    for (size_t i = 0; i < report->source_count; i++)
        json_array_append_new(processes, describe_process(&report->sources[i]));

    json_t *root = must(json_pack("{si}", "version", REPORT_VERSION));
    describe_overview(root, &summary);
    json_object_update_new(
        root,
        json_pack("{so ss so so so so so}", "notes", describe_notes(&summary), "by",
                  fips_by_words[fips_listed_cpu_lines(&summary) ? summary.wanted_by : summary.by],
                  "rows", rows, "hitches", describe_hitches(&summary), "memory",
                  describe_memory(&summary.sums.memory), "counters", counters, "processes",
                  processes));
    json_object_set_new(root, "row_counters", describe_counter_columns(&summary));
    json_object_set_new(root, "sampling",
                        json_pack("{ss so so}", "state", fips_sampling_words[summary.sampling],
                                  "samples", count(summary.samples), "lost",
                                  count(summary.lost_samples)));
    json_object_set_new(root, "listed_frames", count(summary.sums.listed_frames));
    json_object_set_new(root, "findings", describe_findings(&summary, &report->words));
    json_object_set_new(root, "hangs", describe_hangs(report->capture));
    json_object_set_new(root, "trends", describe_trends(report));
    json_object_set_new(root, "objects", describe_objects(report));
    json_object_set_new(root, "scenes", describe_scenes(report));
    json_object_set_new(root, "driver_warnings", experiments_describe_warnings(report));
    json_t *trials = experiments_describe_trials(report);
    if (json_array_size(trials))
        json_object_set(root, "trials", trials);
    json_decref(trials);
    json_dumpf(root, out, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    fputc('\n', out);
    json_decref(root);
    fips_summary_free(&summary);
}
