/* Scripts rely on these columns: add to them, but never rename or remove one. */
#include "report/csv.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/columns.h"
#include "analysis/cpu_lines.h"
#include "analysis/draws.h"
#include "analysis/keys.h"
#include "cli.h"
#include "report/cpu.h"

enum {
    /* So many of fips_columns precede the run's totals and the counters. Later ones go last, where
     * they move nothing that a script finds by position. */
    LEADING_COLUMNS = 7
};

/* A spreadsheet runs a cell that starts like a formula, quoted or not. Where the comma is a decimal
 * mark, it also starts a new cell at each semicolon. */
static void write_text(FILE *out, const char *string)
{
    struct fips_text text = {0};
    fips_text_printable(&text, string, SIZE_MAX);
    fputc('"', out);
    bool starts_cell = true;
    for (const char *at = fips_text_string(&text); *at; at++) {
        if (starts_cell && strchr("=+-@", *at))
            fputc('\'', out);
        if (*at == '"')
            fputc('"', out);
        fputc(*at, out);
        starts_cell = *at == ';' || (starts_cell && strchr(" \"", *at));
    }
    fputc('"', out);
    fips_text_free(&text);
}

static void next_text(FILE *out, const char *string)
{
    fputc(',', out);
    if (*string)
        write_text(out, string);
}

static void next_figure(FILE *out, bool is_measured, double value)
{
    fputc(',', out);
    if (is_measured)
        fprintf(out, "%.6f", value);
}

static void write_api_heading(FILE *out, const char *counter_prefix)
{
    for (int i = 0; i < FIPS_COUNTER_COUNT; i++)
        fprintf(out, ",%s%s", counter_prefix, fips_counter_words[i]);
}

static void write_api_counters(FILE *out, const union fips_counters *counters)
{
    for (int i = 0; i < FIPS_COUNTER_COUNT; i++)
        fprintf(out, ",%" PRIu64, counters->all[i]);
}

static void add_path(struct fips_text *path, const struct fips_catalog *catalog,
                     const struct fips_name *group, int depth)
{
    if (group->parent && depth < FIPS_MAX_GROUP_DEPTH) {
        add_path(path, catalog, &catalog->names[group->parent], depth + 1);
        fips_text_add(path, "/");
    }
    fips_text_add(path, fips_catalog_string(catalog, group->label));
}

static void write_identity(FILE *out, const struct fips_line *line, enum fips_by by)
{
    const struct fips_name *name = line->name;
    bool has_op = by == FIPS_BY_OP || by == FIPS_BY_DRAW;
    const struct fips_name *shader = has_op ? name : NULL;
    const char *label = name ? fips_catalog_string(line->catalog, name->label) : "";
    if (by == FIPS_BY_DRAW && name && name->kind == FIPS_NAME_DRAW) {
        shader = &line->catalog->names[name->parent];
        label = fips_draw_label(line->catalog, name);
    }
    write_text(out, line->title);
    next_text(out, label);
    fprintf(out, ",%s,", has_op ? fips_op_words[line->op] : "");
    if (shader && shader->kind != FIPS_NAME_MERGED)
        fprintf(out, "%" PRIu32, shader->number);
    fputc(',', out);
    if (shader && shader->hash)
        fprintf(out, "\"%08" PRIx32 "\"", shader->hash);

    struct fips_text path = {0};
    if (name && fips_key_traits[by] & FIPS_KEY_NESTS)
        add_path(&path, line->catalog, name, 0);
    next_text(out, fips_text_string(&path));
    fips_text_free(&path);
}

/* Under --by draw; their names if `line` is NULL. */
static void write_draw_columns(FILE *out, const struct fips_line *line)
{
    if (!line || !line->name || line->name->kind != FIPS_NAME_DRAW) {
        fputs(line ? ",,,," : ",kind,vertices,instances,draw", out);
        return;
    }
    struct fips_draw draw = fips_draw_read(line->catalog, line->name);
    const int64_t counts[] = {draw.vertices, draw.instances};
    next_text(out, fips_draw_kind_words[draw.kind]);
    for (size_t i = 0; i < FIPS_COUNT(counts); i++) {
        fputc(',', out);
        if (counts[i] >= 0)
            fprintf(out, "%" PRId64, counts[i]);
    }
    struct fips_text text = {0};
    fips_draw_explain(line->catalog, line->name, &text);
    next_text(out, fips_text_string(&text));
    fips_text_free(&text);
}

/* The leading columns or the others; their names if `line` is NULL. */
static void write_columns(FILE *out, const struct fips_line *line, bool leading)
{
    FIPS_EACH_COLUMN (column, FIPS_IN_CSV) {
        if (leading != (column - fips_columns < LEADING_COLUMNS))
            continue;
        double value = line ? fips_column_value(column, line) : NAN;
        fprintf(out, ",%s", line ? "" : column->name);
        if (!isnan(value))
            fprintf(out, "%.*f", column->unit < FIPS_UNIT_COUNT ? 6 : 0, value);
    }
    fputs(leading ? "" : "\r\n", out);
}

static void write_cpu_lines(const struct report *report, FILE *out)
{
    struct fips_summary summary;
    must_succeed(fips_summary_init(&summary, report->sources, report->source_count, &report->view));
    const struct fips_cpu_lines *lines = fips_listed_cpu_lines(&summary);
    bool has_threads = summary.wanted_by == FIPS_BY_FUNCTION;
    fputs(has_threads ? "name,thread,module,source,pid" : "name,object,pid", out);
    for (const struct fips_cpu_column *it = fips_cpu_columns(summary.wanted_by); it->name; it++)
        fprintf(out, ",%s", it->name);
    fputs("\r\n", out);
    for (size_t i = 0; i < lines->count; i++) {
        const struct fips_cpu_line *line = &lines->all[i];
        const struct fips_function *function = &line->catalog->functions[line->function];
        struct fips_text object = {0};
        fips_cpu_line_object(line, &object);
        write_text(out, line->name);
        next_text(out, has_threads ? cpu_thread_name(line->catalog, line->thread)
                                   : fips_text_string(&object));
        if (has_threads) {
            next_text(out, fips_catalog_string(line->catalog, function->module));
            next_text(out, fips_catalog_string(line->catalog, function->place));
        }
        fprintf(out, ",%" PRIu32, line->catalog->pid);
        for (const struct fips_cpu_column *it = fips_cpu_columns(summary.wanted_by); it->name; it++)
            next_figure(out, !isnan(fips_cpu_column_value(it, line)),
                        fips_cpu_column_value(it, line));
        fputs("\r\n", out);
        fips_text_free(&object);
    }
    fips_summary_free(&summary);
}

void report_csv_rows(const struct report *report, FILE *out)
{
    if (report->view.by >= FIPS_KEY_COUNT) {
        write_cpu_lines(report, out);
        return;
    }
    struct fips_summary summary;
    must_succeed(fips_summary_init(&summary, report->sources, report->source_count, &report->view));
    fputs("name,label,op,program,hash,path,pid", out);
    write_columns(out, NULL, true);
    fputs(",run_frames", out);
    write_api_heading(out, "run_");
    for (size_t i = 0; i < summary.counter_count; i++)
        next_text(out, summary.counters[i].name);
    if (summary.by == FIPS_BY_DRAW)
        write_draw_columns(out, NULL);
    write_columns(out, NULL, false);
    for (size_t i = 0; i < summary.line_count; i++) {
        const struct fips_line *line = &summary.lines[i];
        write_identity(out, line, summary.by);
        fprintf(out, ",%" PRIu32, line->catalog->pid);
        write_columns(out, line, true);
        fprintf(out, ",%" PRIu64, summary.sums.frames);
        write_api_counters(out, &summary.sums.counters);
        for (size_t column = 0; column < summary.counter_count; column++)
            next_figure(out, line->counters[column].measured, line->counters[column].value);
        if (summary.by == FIPS_BY_DRAW)
            write_draw_columns(out, line);
        write_columns(out, line, false);
    }
    fips_summary_free(&summary);
}

/* One frame record, or all those that the start-up merge makes into frame 0. */
/* Without the whole frame's time, that is the sum of its rows, if all calls were timed. */
static void next_gpu_time(FILE *out, const struct fips_catalog *catalog,
                          const struct fips_frame *frame)
{
    uint64_t ns = frame->gpu_ns;
    bool is_known = frame->timed || frame->has_gpu_time;
    for (size_t i = 0; i < frame->cell_count && !frame->has_gpu_time; i++) {
        const struct fips_cell *cell = &frame->cells[i];
        if (fips_row_is_gpu_work(&catalog->rows[cell->row])) {
            ns += cell->gpu_ns;
            is_known &= cell->timed_calls >= cell->calls;
        }
    }
    next_figure(out, is_known, (double)ns / 1e6);
}

static void write_frame(void *out, const struct process *process, const struct fips_frame *frame,
                        const struct fips_hitch *hitch)
{
    if (!process_counts_frame(process, frame))
        return;
    fprintf(out, "%" PRIu32 ",%" PRIu64, process->run.catalog.pid, frame->number);
    next_figure(out, true, (double)frame->start_ns / 1e6);
    next_figure(out, true, (double)fips_frame_active_ns(frame) / 1e6);
    next_gpu_time(out, &process->run.catalog, frame);
    next_figure(out, true, (double)frame->cost_ns / 1e6);
    fprintf(out, ",%d,%d,%s,%" PRIu64, frame->timed, frame->slowed,
            fips_frame_end_words[frame->end], frame->memory.live[FIPS_MEMORY_TOTAL]);
    write_api_counters(out, &frame->counters);
    for (int part = 0; part < FIPS_PART_COUNT; part++)
        next_figure(out, !process->run.catalog.has_guessed_accounts,
                    (double)frame->account[part] / 1e6);
    next_figure(out, true, (double)frame->idle_ns / 1e6);
    next_figure(out, true, (double)frame->stopped_ns / 1e6);
    fputs("\r\n", out);
}

bool report_csv_frames(const struct report *report, const char *path, FILE *out)
{
    fputs("pid,frame,start_ms,frame_ms,gpu_ms,cost_ms,timed,slowed,end,memory_bytes", out);
    write_api_heading(out, "");
    for (int part = 0; part < FIPS_PART_COUNT; part++)
        fprintf(out, ",%s_ms", fips_part_words[part]);
    fputs(",idle_ms,stopped_ms\r\n", out);
    return report_replay(report, path,
                         (struct capture_options){.on_frame = write_frame, .data = out});
}
