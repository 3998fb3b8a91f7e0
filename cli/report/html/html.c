/* One page that works offline: the embedded viewer, and the data that it draws. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/columns.h"
#include "analysis/cpu_lines.h"
#include "analysis/draws.h"
#include "analysis/keys.h"
#include "cli.h"
#include "report/html/bins.h"
#include "report/html/findings.h"
#include "report/html/stacks.h"
#include "report/json_text.h"
#include "report/names.h"

enum {
    MAX_PAGE_PROGRAMS = 200,
    MAX_PAGE_SOURCE_BYTES = 4 << 20
};

/* From embed.py. */
extern const unsigned char html_before_data[], html_after_data[];

static json_t *describe_path(const struct path *path)
{
    json_t *names = json_array();
    for (size_t i = 0; i < path->depth; i++)
        json_array_append_new(names, json_string(path->names[i]));
    return names;
}

/* What tells apart programs of one number. A label or a description is enough. */
static json_t *describe_hash(const struct fips_name *name, bool is_shader)
{
    if (name->kind == FIPS_NAME_PROGRAM && !name->number && is_shader)
        return json_string("(fixed function)");
    return name->hash && !name->description && (!name->label || name->label_is_from_source)
               ? json_sprintf("%08" PRIx32, name->hash)
               : json_string("");
}

static json_t *describe_row(const struct report *report, const struct fips_row *row)
{
    const struct fips_catalog *catalog = report->sources->catalog;
    struct fips_text title = {0}, site = {0};
    struct path groups, stack;
    fips_row_title(catalog, row, &title);
    if (row->site)
        report->view.name_site(report->view.namer_data, catalog, row->site, &site);
    path_of_groups(&groups, catalog, row);
    path_of_row(&stack, report->symbols, catalog, row);
    const struct fips_name *shader = &catalog->names[row->shader];
    json_t *object =
        json_pack("{so ss so so}", "title", json_from_text(&title), "label",
                  fips_shader_words(catalog, shader), "hash", describe_hash(shader, row->shader),
                  "key", findings_op_key(catalog, row));
    for (int by = 0; by < FIPS_KEY_COUNT; by++)
        if (!(fips_key_traits[by] & FIPS_KEY_SPLITS))
            json_object_set_new(object, fips_key_fields[by], json_integer(row->keys[by]));
    json_object_update_new(
        object, json_pack("{si so so so}", "base", (int)row->base, "site", json_from_text(&site),
                          "groups", describe_path(&groups), "stack", describe_path(&stack)));
    return object;
}

static json_t *describe_rows(const struct report *report)
{
    const struct fips_catalog *catalog = report->sources->catalog;
    json_t *rows = json_array();
    for (uint32_t id = 0; id <= catalog->last_row; id++)
        json_array_append_new(rows, describe_row(report, &catalog->rows[id]));
    return rows;
}

/* [id, title, label, detail, parent] for each name of a key. */
static json_t *describe_names(const struct report *report, enum fips_by by)
{
    struct fips_summary summary;
    must_succeed(fips_summary_init(&summary, report->sources, 1, &(struct fips_view){.by = by}));
    json_t *names = json_array();
    for (size_t i = 0; i < summary.line_count; i++) {
        const struct fips_line *line = &summary.lines[i];
        const struct fips_name *name = line->name ? line->name : line->catalog->names;
        const char *label = line->main_shader ? fips_shader_words(line->catalog, line->main_shader)
                                              : fips_catalog_string(line->catalog, name->label);
        size_t length = line->main_shader
                            ? fips_shader_brief_length(line->catalog, line->main_shader)
                            : strlen(label);
        json_array_append_new(names, json_pack("[i s s% s i]", (int)(name - line->catalog->names),
                                               line->title, label, length,
                                               fips_catalog_string(line->catalog, name->detail),
                                               (int)name->parent));
    }
    fips_summary_free(&summary);
    return names;
}

/* [id, title, label, what it draws, its shader's key] for each draw. */
static json_t *describe_draws(const struct fips_catalog *catalog)
{
    json_t *draws = json_array();
    for (uint32_t id = 1; id <= catalog->last_name; id++) {
        const struct fips_name *name = &catalog->names[id];
        if (name->kind != FIPS_NAME_DRAW)
            continue;
        struct fips_text title = {0}, text = {0};
        fips_draw_title(catalog, name, &title);
        fips_draw_explain(catalog, name, &text);
        json_array_append_new(
            draws, json_pack("[i o s o o]", (int)id, json_from_text(&title),
                             fips_draw_label(catalog, name), json_from_text(&text),
                             findings_op_key(catalog, &(struct fips_row){.op = FIPS_OP_SHADER,
                                                                         .shader = name->parent})));
    }
    return draws;
}

/* The page groups rows by any key that does not refine op. Adds each one's names to `data`
 * under its plural, and returns [word, field, plural, nests] for each. */
static json_t *add_named_keys(const struct report *report, json_t *data)
{
    json_t *keys = json_array();
    for (int by = FIPS_BY_OP + 1; by < FIPS_KEY_COUNT; by++) {
        if (fips_key_traits[by] & FIPS_KEY_REFINES)
            continue;
        const char *word = fips_by_words[by];
        char *plural = format_string("%s%s", word, word[strlen(word) - 1] == 's' ? "es" : "s");
        json_object_set_new(data, plural, describe_names(report, by));
        json_array_append_new(keys, json_pack("[s s s b]", word, fips_key_fields[by], plural,
                                              fips_key_traits[by] & FIPS_KEY_NESTS));
        free(plural);
    }
    return keys;
}

static json_t *describe_words(const char *const *words)
{
    json_t *array = json_array();
    for (; *words; words++)
        json_array_append_new(array, json_string(*words));
    return array;
}

static json_t *describe_columns(void)
{
    json_t *columns = json_array();
    FIPS_EACH_COLUMN (column, FIPS_IN_PAGE)
        json_array_append_new(columns, json_pack("{ss ss sb}", "field", column->name, "heading",
                                                 column->heading, "is_count",
                                                 column->unit >= FIPS_UNIT_PER_FRAME));
    return columns;
}

/* A line's identity, as the page's `groupings` has it, and its value in each column. */
static json_t *describe_line_counters(const struct fips_summary *summary,
                                      const struct fips_line *line)
{
    uint32_t id = line->name ? (uint32_t)(line->name - line->catalog->names) : 0;
    struct path groups;
    path_of_groups(&groups, line->catalog,
                   &(struct fips_row){.group = summary->by == FIPS_BY_GROUP ? id : 0});
    json_t *values = json_array();
    for (const struct fips_figure *figure = line->counters;
         figure < line->counters + summary->counter_count; figure++) {
        json_t *value = figure->measured ? json_real(figure->value) : NULL;
        json_array_append_new(values, value ? value : json_null());
    }
    return json_pack("{so si ss so so}", "key", findings_line_key(summary, line), "id", (int)id,
                     "title", line->title, "groups", describe_path(&groups), "values", values);
}

/* The counters that were measured per row, over the whole run, for each grouping. */
static json_t *describe_row_counters(const struct report *report)
{
    json_t *columns = json_array(), *groupings = json_object();
    for (int by = 0; by < FIPS_KEY_COUNT; by++) {
        struct fips_view view = report->view;
        struct fips_summary summary;
        view.by = by;
        must_succeed(fips_summary_init(&summary, report->sources, 1, &view));
        json_t *lines = json_array();
        for (size_t i = 0; summary.counter_count && i < summary.line_count; i++)
            json_array_append_new(lines, describe_line_counters(&summary, &summary.lines[i]));
        json_object_set_new(groupings, fips_by_words[by], lines);
        for (size_t i = json_array_size(columns); i < summary.counter_count; i++) {
            const struct fips_counter_column *column = &summary.counters[i];
            json_array_append_new(columns, json_pack("{ss ss sb}", "name", column->name, "unit",
                                                     column->unit, "summed",
                                                     !column->averaged && !column->derived));
        }
        fips_summary_free(&summary);
    }
    return json_pack("{so so}", "columns", columns, "by", groupings);
}

/* The most expensive programs, each with the text that --shader prints. */
static json_t *describe_shaders(const struct report *report)
{
    const struct fips_catalog *catalog = report->sources->catalog;
    json_t *shaders = json_array();
    size_t bytes = 0;
    struct fips_summary summary;
    must_succeed(fips_summary_init(&summary, report->sources, 1, &report->view));
    for (size_t i = 0; i < summary.line_count && bytes < MAX_PAGE_SOURCE_BYTES &&
                       json_array_size(shaders) < MAX_PAGE_PROGRAMS;
         i++) {
        const struct fips_name *name = summary.lines[i].name;
        if (!name || name->kind >= FIPS_NAME_MERGED || !name->sources)
            continue;
        uint32_t id = (uint32_t)(name - catalog->names);
        struct fips_text title = {0}, text = {0};
        char hash[16];
        snprintf(hash, sizeof hash, "%08" PRIx32, name->hash);
        report_shader(report, hash, &text);
        row_labelled_title(catalog, &(struct fips_row){.shader = id}, &title);
        bytes += text.length;
        json_array_append_new(shaders,
                              json_pack("{si ss so so so so}", "id", (int)id, "code", hash, "key",
                                        findings_line_key(&summary, &summary.lines[i]), "hash",
                                        describe_hash(name, true), "title", json_from_text(&title),
                                        "text", json_from_text(&text)));
    }
    fips_summary_free(&summary);
    return shaders;
}

/* The character that a JSON escape stands for, where that may be a control character. Newlines and
 * tabs are left to the browser: sources and notes need them. */
static uint32_t escaped_character(const char *escape)
{
    if (escape[1] == 'u')
        return (uint32_t)strtoul((char[5]){escape[2], escape[3], escape[4], escape[5]}, NULL, 16);
    return strchr("bfr", escape[1]) ? '\b' : ' ';
}

/* Takes JSON in ASCII. Every string of the page passes through here, so this is where the program's
 * control characters become "?". "<" occurs only in strings, where it could end the script element.
 */
static void write_escaped(const char *json, FILE *out)
{
    for (int length; *json; json += length) {
        length = *json != '\\' ? 1 : json[1] == 'u' ? 6 : 2;
        if (fips_is_control(length > 1 ? escaped_character(json) : (uint32_t)*json))
            fputc('?', out);
        else if (*json == '<')
            fputs("\\u003c", out);
        else
            fwrite(json, 1, (size_t)length, out);
    }
}

static void write_page(const struct report *report, json_t *bins, json_t *timeline, FILE *out)
{
    char *overview;
    size_t size;
    FILE *stream = must(open_memstream(&overview, &size));
    report_json(report, stream);
    must_succeed(fclose(stream) == 0);
    json_t *root = must(json_pack("{so so}", "report", json_loads(overview, 0, NULL), "rows",
                                  describe_rows(report)));
    json_object_update_new(root, bins);
    json_t *tables = must(json_pack("{so so so so}", "parts", describe_words(fips_part_words),
                                    "memory", describe_words(fips_memory_words), "named_keys",
                                    add_named_keys(report, root), "columns", describe_columns()));
    json_object_update_new(root, json_pack("{so so so}", "whole",
                                           bins_describe_rows(report->sources, false),
                                           "whole_sites", bins_describe_rows(report->sources, true),
                                           "shaders", describe_shaders(report)));
    json_object_update_new(root, timeline);
    json_object_set_new(root, "draws", describe_draws(report->sources->catalog));
    json_object_set_new(root, "findings", findings_describe(report));
    json_object_set_new(root, "cpu",
                        stacks_describe(report->sources->catalog, json_object_get(root, "bins")));
    json_object_set_new(tables, "least_frames", json_integer(FIPS_LEAST_SCENE_FRAMES));
    json_object_set_new(tables, "least_samples", json_integer(FIPS_LEAST_ACCOUNT_SAMPLES));
    json_object_set_new(root, "capture", json_string(fips_text_string(&report->words.capture)));
    json_object_set_new(root, "has_end", json_boolean(report->capture->options.end));
    json_object_set_new(root, "row_counters", describe_row_counters(report));
    char *json = must(json_dumps(root, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12)));
    fputs((const char *)html_before_data, out);
    write_escaped(json, out);
    fputs("</script>\n<script id=\"tables\" type=\"application/json\">", out);
    json_dumpf(tables, out, JSON_COMPACT);
    fputs((const char *)html_after_data, out);
    free(json);
    free(overview);
    json_decref(tables);
    json_decref(root);
}

bool report_html(const struct report *report, const char *path, FILE *out)
{
    const struct fips_source *busiest = NULL;
    for (size_t i = 0; i < report->source_count; i++)
        if (!busiest || report->sources[i].totals->sums.frames > busiest->totals->sums.frames)
            busiest = &report->sources[i];
    if (!busiest) {
        complain("%s holds no frames", path);
        return false;
    }
    if (report->source_count > 1)
        complain("warning: the page shows process %" PRIu32
                 ", one of %zu; choose another with --pid",
                 busiest->catalog->pid, report->source_count);
    struct report one = *report;
    one.sources = busiest;
    one.source_count = 1;
    one.view.by = FIPS_BY_OP;
    struct timeline *timeline = timeline_create(&one);
    struct process *const *process = report->capture->processes;
    while (&(*process)->run.catalog != busiest->catalog)
        process++;
    json_t *bins = bins_build(&one, *process, path, timeline);
    if (bins)
        write_page(&one, bins, timeline_describe(timeline, path), out);
    timeline_destroy(timeline);
    return bins != NULL;
}
