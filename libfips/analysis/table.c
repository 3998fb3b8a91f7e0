#include "analysis/table.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/columns.h"
#include "analysis/conclusions.h"
#include "analysis/cpu_table.h"
#include "analysis/details.h"
#include "analysis/driver_words.h"
#include "analysis/findings.h"
#include "analysis/keys.h"
#include "analysis/line_counters.h"
#include "analysis/prose.h"
#include "analysis/scenes.h"
#include "analysis/trials.h"
#include "analysis/verdict_words.h"
#include "analysis/why.h"

enum {
    PERCENT_WIDTH = 8,
    NAME_GAP = 3,
    COUNTER_INDENT = 12,
    DEEPEST_INDENT = 20,
    MINOR_SCENE_PARTS = 10, /* the main scene lasts so many times longer than a minor one */
    BRIEF_TRIALS = 5
};

struct table {
    struct fips_text *out;
    const struct fips_table_style *style;
    const struct fips_summary *summary;
    const struct fips_catalog *catalog;
    enum fips_column_trait place; /* FIPS_IN_TEXT or FIPS_IN_TEXT_TREE */
    const struct fips_scenes *scenes;
    const struct fips_scene *scene; /* NULL unless the table is of one scene among several */
};

/* Prints `line`, cut to fit, and empties it. */
static void print_line(const struct table *table, enum fips_ink ink, struct fips_text *line)
{
    fips_paint(table->out, table->style, ink);
    fips_text_printable(table->out, fips_text_string(line), fips_text_columns(table->out));
    fips_paint(table->out, table->style, FIPS_PLAIN);
    fips_text_add(table->out, "\n");
    fips_text_clear(line);
}

/* The same on as many lines as it needs. */
static void print_wrapped(const struct table *table, enum fips_ink ink, int indent,
                          struct fips_text *words)
{
    fips_paint(table->out, table->style, ink);
    fips_prose_wrap(table->out, indent, words);
    fips_paint(table->out, table->style, FIPS_PLAIN);
}

static int width_of(const struct fips_column *column)
{
    return column->unit == FIPS_UNIT_MS ? 9 : 8;
}

/* Where there is nothing to list, the rows stand in, and a note says why. */
static bool lists_cpu_time(const struct fips_summary *summary)
{
    return fips_listed_cpu_lines(summary) && fips_listed_cpu_lines(summary)->count;
}

static void add_frame_numbers(const struct fips_frame_totals *sums, struct fips_text *line)
{
    if (sums->frames == 1)
        fips_text_format(line, "fips: frame %" PRIu64, sums->first_number);
    else
        fips_text_format(line, "fips: frames %" PRIu64 "-%" PRIu64, sums->first_number,
                         sums->last_number);
}

static void add_rates(const struct fips_summary *summary, struct fips_text *line)
{
    const char *gap = line->length > 24 ? "  " : "   ";
    if (summary->frame_ms.mean > 0) {
        fips_prose_figure(line, gap, 1000 / summary->frame_ms.mean, " fps");
        fips_text_add(line, gap);
        fips_prose_figure(line, "frame ", summary->frame_ms.mean, " ms");
        fips_prose_figure(line, " (p99 ", summary->frame_ms.p99, ")");
    }
    fips_text_format(line, "%sGPU ", gap);
    if (summary->has_gpu)
        fips_text_figure(line, summary->gpu_ms);
    fips_text_add(line, summary->has_gpu ? " ms" : "-");
}

void fips_table_print_status(struct fips_text *out, const struct fips_summary *summary)
{
    struct fips_text line = {0};
    add_frame_numbers(&summary->sums, &line);
    add_rates(summary, &line);
    fips_text_printable(out, fips_text_string(&line), fips_text_columns(out));
    fips_text_add(out, "\n");
    fips_text_free(&line);
}

static void print_heading(const struct table *table, const struct fips_source *source)
{
    const struct fips_summary *summary = table->summary;
    const struct fips_frame_totals *sums = &summary->sums;
    struct fips_text line = {0};
    if (table->style->whole_run) {
        if (table->scene == &table->scenes->all[table->scenes->main])
            fips_text_add(&line, "fips: main scene of ");
        else if (table->scene)
            fips_text_format(&line, "fips: scene %zu of ",
                             (size_t)(table->scene - table->scenes->all) + 1);
        else if (table->catalog->is_slice || table->catalog->was_stopped ||
                 sums->frames <= sums->last_number)
            fips_text_format(&line, "fips: part (frames %" PRIu64 "-%" PRIu64 ") of ",
                             sums->first_number, sums->last_number);
        else
            fips_text_add(&line, "fips: whole run of ");
        fips_text_abridged(&line, fips_catalog_string(table->catalog, table->catalog->command), 20);
        fips_text_format(&line, " (pid %" PRIu32 ") on %s", table->catalog->pid, summary->renderer);
        print_line(table, FIPS_BOLD, &line);
        fips_text_format(&line, "%" PRIu64 " frame%s", sums->frames, sums->frames == 1 ? "" : "s");
    } else {
        add_frame_numbers(sums, &line);
    }
    add_rates(summary, &line);
    print_wrapped(table, FIPS_BOLD, table->style->whole_run ? 2 : 0, &line);
    if (table->style->whole_run)
        fips_conclusions_print(table->out, summary, source, table->style);
    if (lists_cpu_time(summary)) {
        fips_cpu_table_heading(summary, &line);
    } else {
        fips_text_format(&line, "%*s", PERCENT_WIDTH, "GPU %");
        FIPS_EACH_COLUMN (column, table->place)
            fips_text_format(&line, "%*s", width_of(column), column->heading);
        fips_text_format(&line, "%*sper frame", NAME_GAP, "");
    }
    print_line(table, FIPS_DIM, &line);
    fips_text_free(&line);
}

static void print_value(const struct table *table, const struct fips_column *column, double value)
{
    int width = width_of(column);
    if (isnan(value)) {
        fips_text_format(table->out, "%*s", width, "-");
    } else if (column->unit == FIPS_UNIT_MS) {
        /* A fast GPU's frame would otherwise be a column of zeros. */
        int decimals = table->summary->gpu_ms < 1 && value < 1000 ? 3 : 2;
        fips_text_decimal(table->out, FIPS_MIN(value, 99999999), value < 1e5 ? decimals : 0, width);
    } else if (value < 0.005) {
        fips_text_format(table->out, "%*s", width, value > 0 ? "<0.01" : "0");
    } else {
        value = FIPS_MIN(value, 9999999);
        double fraction = value - (double)(uint64_t)(value + 0.5);
        bool whole = value >= 10 || (value >= 0.5 && fraction > -0.05 && fraction < 0.05);
        fips_text_decimal(table->out, value, whole ? 0 : value < 1 ? 2 : 1, width);
    }
}

/* Returns the width that is left for the name. */
static size_t print_figures(const struct table *table, const struct fips_line *line)
{
    struct fips_text *out = table->out;
    size_t room = fips_text_columns(out) - PERCENT_WIDTH - NAME_GAP;
    if (line->has_gpu) {
        int width = line->percent >= 99.95 ? 5 : line->percent >= 9.95 ? 4 : 3;
        fips_text_format(out, "%*s", PERCENT_WIDTH - width, line->few_frames ? "~" : "");
        fips_text_decimal(out, line->percent, 1, width);
    } else {
        fips_text_format(out, "%*s", PERCENT_WIDTH, "-");
    }
    FIPS_EACH_COLUMN (column, table->place) {
        print_value(table, column, fips_column_value(column, line));
        room -= (size_t)width_of(column);
    }
    fips_text_format(out, "%*s", NAME_GAP, "");
    return room;
}

static bool has_derived_name(const struct fips_line *line)
{
    const struct fips_name *shader = line->main_shader ? line->main_shader : line->name;
    return shader && shader->description;
}

static void print_name(const struct table *table, const struct fips_line *line, size_t room)
{
    struct fips_text name = {0};
    fips_text_format(&name, "%*s%s", (int)FIPS_MIN(2 * line->depth, DEEPEST_INDENT), "",
                     line->title);
    fips_line_label(line, &name);
    /* The label says more than the words before the program's number do. */
    static const char usual_start[] = "Shader program ";
    if (name.length > room && strncmp(name.bytes, usual_start, strlen(usual_start)) == 0) {
        name.length -= strlen("Shader ");
        memmove(name.bytes, name.bytes + strlen("Shader "), name.length + 1);
    }
    /* In a long call site, shorten the function's name and keep its "(file:line)". */
    char *place =
        table->summary->by == FIPS_BY_SITE && name.length > room ? strrchr(name.bytes, '(') : NULL;
    if (place && place > name.bytes && strlen(place) + 8 < room) {
        place[-1] = '\0';
        room -= fips_text_abridged(table->out, name.bytes, room - 1 - strlen(place)) + 1;
        fips_text_add(table->out, " ");
    } else {
        place = NULL;
    }
    fips_prose_name(table->out, place ? place : fips_text_string(&name), room,
                    has_derived_name(line));
    fips_text_add(table->out, "\n");
    fips_text_free(&name);
    /* The objects of every small draw would push the expensive ones off the screen. */
    bool has_objects =
        line->name && line->name->kind == FIPS_NAME_DRAW
            ? line->percent >= 1 || line == table->summary->lines || table->style->details
            : table->style->whole_run &&
                  ((line->graph && line->place.order) || *line->dispatches.group_size);
    if (line->counters || has_objects) {
        fips_paint(table->out, table->style, FIPS_DIM);
        if (has_objects)
            fips_line_print_objects(line, table->out, COUNTER_INDENT,
                                    fips_text_columns(table->out));
        fips_line_print_counters(table->summary, line, table->out, COUNTER_INDENT,
                                 fips_text_columns(table->out));
        fips_paint(table->out, table->style, FIPS_PLAIN);
    }
}

static bool is_in_frame_order(const struct table *table)
{
    return table->style->whole_run && table->summary->by == FIPS_BY_PASS && table->summary->graphs;
}

/* What was never traced comes last. */
static int compare_places(const void *left, const void *right)
{
    const struct fips_line *a = left, *b = right;
    uint32_t first = a->place.order - 1, second = b->place.order - 1;
    return first != second ? (first > second) - (first < second) : fips_line_compare(a, b);
}

/* The most expensive lines, and further down any that takes a notable part of the frame on the CPU.
 */
static bool is_worth_showing(const struct table *table, size_t index, size_t shown)
{
    const struct fips_line *line = &table->summary->lines[index];
    size_t limit = table->style->max_lines;
    if (!limit)
        return true;
    /* A group costs no more than its parent, so the tree stays whole. */
    if (table->place == FIPS_IN_TEXT_TREE)
        return shown < 2 * limit &&
               (line->percent >= 1 || line->wall_ms >= table->summary->frame_ms.mean / 100 ||
                table->summary->line_count <= limit);
    if (is_in_frame_order(table))
        return line->percent >= 1 || line->place.is_unused || table->summary->line_count <= limit;
    if (line->cpu_ms > table->summary->frame_ms.mean * 0.02)
        return shown < limit + 3;
    return shown < limit && line->on_gpu && (table->style->whole_run || line->percent >= 0.5);
}

static void print_lines(const struct table *table)
{
    const struct fips_summary *summary = table->summary;
    const struct fips_line *last_hidden = NULL;
    struct fips_line rest = {0};
    size_t shown = 0;
    for (size_t i = 0; i < summary->line_count; i++) {
        const struct fips_line *line = &summary->lines[i];
        if (is_worth_showing(table, i, shown)) {
            print_name(table, line, print_figures(table, line));
            shown++;
            continue;
        }
        last_hidden = line;
        /* A group's figures include its inner groups, which are lines too. */
        struct fips_line own = *line;
        own.gpu_ms = line->self_gpu_ms;
        own.calls = line->self_calls;
        FIPS_EACH_COLUMN (column, table->place)
            *(double *)((char *)&rest + column->offset) +=
                *(double *)((char *)&own + column->offset);
        rest.percent += summary->gpu_ms > 0 ? 100 * own.gpu_ms / summary->gpu_ms : 0;
        rest.has_gpu |= line->has_gpu;
        rest.has_cpu |= line->has_cpu;
        rest.few_frames |= line->few_frames;
    }
    if (!last_hidden)
        return;
    size_t room = print_figures(table, &rest);
    if (shown + 1 == summary->line_count)
        print_name(table, last_hidden, room);
    else
        fips_text_format(table->out, "(%zu more)\n", summary->line_count - shown);
}

static void print_unattributed(const struct table *table)
{
    const struct fips_summary *summary = table->summary;
    if (summary->unattributed_ms <= 0.005 * summary->gpu_ms)
        return;
    struct fips_line line = {.gpu_ms = summary->unattributed_ms,
                             .self_gpu_ms = summary->unattributed_ms,
                             .calls = NAN,
                             .percent = 100 * summary->unattributed_ms / summary->gpu_ms,
                             .has_gpu = true};
    print_figures(table, &line);
    fips_text_add(table->out, "(unattributed)\n");
}

static void describe_scene(const struct fips_source *whole, const struct fips_scene *scene,
                           size_t columns, struct fips_text *line)
{
    struct fips_summary summary;
    struct fips_source source = fips_source_of(whole, scene->segments);
    if (fips_summary_init(&summary, &source, 1, &(struct fips_view){0})) {
        fips_prose_figure(line, ", ", 1000 / FIPS_MAX(summary.frame_ms.mean, 1e-6), " fps, ");
        fips_verdict_abridge(&summary, line);
        if (summary.line_count && summary.lines->has_gpu) {
            struct fips_text name = {0};
            fips_line_name(summary.lines, &name);
            fips_text_format(line, "; %d%% ", fips_prose_percent(summary.lines->percent / 100));
            fips_prose_name(line, fips_text_string(&name),
                            fips_minus_or_zero(columns, line->length),
                            has_derived_name(summary.lines));
            fips_text_free(&name);
        }
    }
    fips_summary_free(&summary);
}

static bool is_minor(const struct table *table, const struct fips_scene *scene)
{
    const struct fips_scenes *scenes = table->scenes;
    return scene != table->scene &&
           (scene->is_loading ||
            (!table->style->details && !*scene->mark && scenes->count > FIPS_LIVE_LINES &&
             scene->duration_ns < scenes->all[scenes->main].duration_ns / MINOR_SCENE_PARTS));
}

/* A line for each scene, but one for minor scenes in a row. */
static void print_scenes(const struct table *table, const struct fips_source *whole)
{
    const struct fips_scenes *scenes = table->scenes;
    struct fips_text line = {0};
    for (size_t first = 0, end; first < scenes->count; first = end) {
        const struct fips_scene *scene = &scenes->all[first];
        const char *tag = scene->mark;
        uint64_t ns = 0;
        for (end = first; end < scenes->count && is_minor(table, &scenes->all[end]); end++)
            FIPS_EACH_SEGMENT (index, scenes->all[end].segments)
                ns += whole->totals->segments[index].sums.duration_ns;
        if (end > first + 1)
            fips_text_format(&line, "  scenes %zu-%zu: ", first + 1, end);
        else
            fips_text_format(&line, "  scene %zu%s%s%s: ", first + 1, *tag ? " (" : "", tag,
                             *tag ? ")" : "");
        if (end > first + 1)
            fips_prose_figure(&line, "", (double)ns / 1e9, " s in all; -v lists them");
        else if (end > first && scene->is_loading)
            fips_prose_figure(&line, "loading, ", (double)ns / 1e9, " s");
        else
            fips_text_format(&line, "frames %" PRIu64 "-%" PRIu64 "%s", scene->start,
                             scene->end - 1, scene == table->scene ? ", shown above" : "");
        if (end <= first + 1 && !scene->is_loading && scene != table->scene)
            describe_scene(whole, scene, fips_text_columns(table->out), &line);
        print_line(table, FIPS_PLAIN, &line);
        end = FIPS_MAX(end, first + 1);
    }
    fips_text_free(&line);
}

/* Live tables come every second, so they leave the notes to the final report. */
static void print_footer(const struct table *table)
{
    const struct fips_summary *summary = table->summary;
    struct fips_text line = {0}, notes = {0};
    fips_text_format(&line, "%" PRIu64 " of %" PRIu64 " frames timed", summary->sums.timed_frames,
                     summary->sums.frames);
    double timed_share =
        (double)summary->sums.timed_frames / (double)FIPS_MAX(summary->sums.frames, 1);
    if (summary->has_account && summary->timed_calls < summary->gpu_calls * timed_share * 0.75)
        fips_text_add(&line, " in part");
    const char *joint = " (";
    for (int method = FIPS_METHOD_ELAPSED; method < FIPS_METHOD_COUNT; method++) {
        if (summary->sums.methods[method]) {
            fips_text_format(&line, "%s%s", joint, fips_method_words[method]);
            joint = ", ";
        }
    }
    fips_text_add(&line, summary->method == FIPS_METHOD_AUTO ? "; fips cost " : "); fips cost ");
    fips_text_decimal(&line, summary->cost_percent, 1, 0);
    fips_text_add(&line, "%");
    if (!table->style->whole_run && summary->limit != FIPS_LIMIT_UNKNOWN) {
        fips_text_add(&line, "; ");
        fips_verdict_abridge(summary, &line);
    }
    print_wrapped(table, FIPS_DIM, 2, &line);

    if (table->style->whole_run)
        fips_summary_notes(summary, &notes);
    for (const char *note = fips_text_string(&notes); *note && !notes.failed;) {
        size_t length = strcspn(note, "\n");
        fips_text_bytes(&line, note, length);
        print_wrapped(table, FIPS_YELLOW, 2, &line);
        note += length + 1;
    }
    fips_text_free(&notes);
    fips_text_free(&line);
}

bool fips_table_print(struct fips_text *out, const struct fips_source *source,
                      const struct fips_table_style *style)
{
    struct fips_summary summary;
    struct fips_scenes scenes;
    out->columns = style->terminal.columns;
    fips_scenes_find(&scenes, source->totals);
    const struct fips_scene *scene =
        scenes.count > 1 && !source->catalog->is_slice ? &scenes.all[scenes.main] : NULL;
    for (size_t i = 0; i < scenes.count && scenes.count > 1; i++)
        scene = scenes.all[i].segments == source->segments ? &scenes.all[i] : scene;
    struct fips_source shown = fips_source_of(source, scene ? scene->segments : 0);
    bool built = fips_summary_init(&summary, &shown, 1, &style->view);
    if (built) {
        bool nests = fips_key_traits[summary.by] & FIPS_KEY_NESTS;
        struct table table = {
            out,     style, &summary, source->catalog, nests ? FIPS_IN_TEXT_TREE : FIPS_IN_TEXT,
            &scenes, scene};
        print_heading(&table, source);
        if (lists_cpu_time(&summary)) {
            fips_cpu_table_print(&summary, style->max_lines, out);
        } else {
            if (is_in_frame_order(&table))
                qsort(summary.lines, summary.line_count, sizeof *summary.lines, compare_places);
            print_lines(&table);
            print_unattributed(&table);
        }
        if (style->whole_run)
            fips_details_print(out, &summary, style->details);
        if (style->whole_run && style->details)
            fips_objects_print(out, &source->catalog->objects);
        if (style->whole_run) {
            fips_why_print(out, &shown, summary.by);
            fips_warnings_print(out, source->catalog, style->details ? 0 : BRIEF_TRIALS);
            fips_trials_print(out, source->catalog, style->details ? 0 : BRIEF_TRIALS);
        }
        print_footer(&table);
        if (scene)
            print_scenes(&table, source);
    }
    fips_summary_free(&summary);
    return built && !out->failed;
}
