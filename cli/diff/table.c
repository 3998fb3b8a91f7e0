/* The formats for people, text and Markdown, which differ only in how they lay out a line. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/prose.h"
#include "analysis/verdict.h"
#include "cli.h"
#include "diff/formats.h"
#include "diff/wording.h"

enum {
    COLUMNS = 80,
    NAME_COLUMNS = 30,
    MARKDOWN_NAME_COLUMNS = 200,
    SHOWN_ROWS = 20,
    SHOWN_FUNCTIONS = 5,
    CELL_BYTES = 24
};

/* Of the GPU time, for a row to be listed. */
static const double least_row = 0.01;
/* Of the frame, for a part of it to be listed; and of a counter, for its change. */
static const double least_part = 0.05, least_counter_change = 0.05;

struct cells {
    char ms[SIDE_COUNT][CELL_BYTES], change[CELL_BYTES], interval[2 * CELL_BYTES + 4];
    const char *verdict, *name;
};

struct layout {
    void (*sentence)(FILE *out, const char *lead, const char *rest);
    const char *heading;
    void (*line)(FILE *out, const struct cells *cells);
};

static void text_sentence(FILE *out, const char *lead, const char *rest)
{
    struct fips_text text = {0};
    /* These belong to the side above them. */
    bool is_verdict = strcmp(lead, "verdict") == 0;
    int indent =
        is_verdict || strcmp(lead, "lows") == 0 || strcmp(lead, "worst hitch") == 0 ? 2 : 0;
    if (is_verdict) {
        struct fips_text words = {0};
        fips_text_add(&words, rest);
        fips_prose_wrap(&text, indent, &words);
        fputs(fips_text_string(&text), out);
        fips_text_free(&words);
        fips_text_free(&text);
        return;
    }
    size_t lead_columns = indent + strlen(lead) + strlen(": ");
    fips_text_printable(&text, rest, COLUMNS - lead_columns);
    fprintf(out, "%*s%s: %s\n", indent, "", lead, fips_text_string(&text));
    fips_text_free(&text);
}

static void text_line(FILE *out, const struct cells *cells)
{
    struct fips_text name = {0};
    fips_text_printable(&name, cells->name, NAME_COLUMNS);
    fprintf(out, "%6s %6s %7s %13s %-12s %s\n", cells->ms[BEFORE], cells->ms[AFTER], cells->change,
            cells->interval, cells->verdict, fips_text_string(&name));
    fips_text_free(&name);
}

/* As entities, punctuation is neither markup, nor a table's bar, nor HTML. A code element keeps
 * the sites that show Markdown from making links and mentions of it. */
static void markdown_literal(FILE *out, const char *string)
{
    struct fips_text text = {0};
    fips_text_printable(&text, string, MARKDOWN_NAME_COLUMNS);
    fputs("<code>", out);
    for (const char *at = fips_text_string(&text); *at; at++) {
        if (ispunct((unsigned char)*at) && !strchr("(),+-;%", *at))
            fprintf(out, "&#%d;", *at);
        else
            fputc(*at, out);
    }
    fputs("</code>", out);
    fips_text_free(&text);
}

static void markdown_sentence(FILE *out, const char *lead, const char *rest)
{
    fprintf(out, "**%s:** ", lead);
    /* Only these quote the program. */
    if (strcmp(lead, "warning") == 0 || strcmp(lead, "worst hitch") == 0)
        markdown_literal(out, rest);
    else
        fputs(rest, out);
    fputs("\n\n", out);
}

static void markdown_line(FILE *out, const struct cells *cells)
{
    fputs("| ", out);
    markdown_literal(out, cells->name);
    fprintf(out, " | %s | %s | %s | %s | %s |\n", cells->ms[BEFORE], cells->ms[AFTER],
            cells->change, cells->interval, cells->verdict);
}

/* At most 6 columns. */
static void write_ms(char *cell, double ms)
{
    if (ms < 99999)
        snprintf(cell, CELL_BYTES, "%.*f", ms < 1 ? 3 : ms < 100 ? 2 : ms < 1000, ms);
    else
        snprintf(cell, CELL_BYTES, ">99999");
}

/* At most 5 columns with no decimals, and 7 with one. */
static void write_percent(char *cell, double log_ratio, int decimals)
{
    double ratio = exp(log_ratio);
    double percent = 100 * (ratio - 1);
    if (ratio < 10.99) /* what rounds to 0 is printed as +0, never as -0 */
        snprintf(cell, CELL_BYTES, "%+.*f%%", decimals,
                 fabs(percent) * pow(10, decimals) < 0.5 ? 0 : percent);
    else
        snprintf(cell, CELL_BYTES, ratio < 999 ? "%.0fx" : ">999x", ratio);
}

static struct cells cells_of_change(const char *name, const struct change *change)
{
    struct cells cells = {.change = "-", .interval = "-", .verdict = "", .name = name};
    if (change->is_known)
        write_percent(cells.change, change->value, 1);
    if (change->is_known && isfinite(change->high)) {
        char low[CELL_BYTES], high[CELL_BYTES];
        write_percent(low, change->low, 0);
        write_percent(high, change->high, 0);
        snprintf(cells.interval, sizeof cells.interval, "%s..%s", low, high);
    }
    return cells;
}

/* At most 6 columns. */
static void write_count(char *cell, double count)
{
    int thousands = 0;
    for (; count >= 9999.5; thousands++)
        count /= 1000;
    snprintf(cell, CELL_BYTES, "%.*f%.*s", count < 9.99 ? 2 : count<99.9, count, thousands> 0,
             &" kMGTPE"[thousands]);
}

static struct cells cells_of(const char *name, const struct figure *figure)
{
    struct cells cells = cells_of_change(name, &figure->change);
    for (enum side side = BEFORE; side < SIDE_COUNT; side++)
        write_ms(cells.ms[side], figure->ms[side]);
    cells.verdict = figure->gate == GATE_FAILED ? "REGRESSION" : verdict_words[figure->verdict];
    return cells;
}

static char *name_row(const struct row *row)
{
    const struct identity *identity = row_identity(row);
    const char *mark = row->matched_by == MATCHED_BY_LINK_ORDER ? "? "
                       : row_is_edited(row)                     ? "* "
                                                                : "";
    if (identity->is_draw && *identity->label)
        return format_string("%s%s %s", mark, identity->label, identity->title);
    if (*identity->description)
        return format_string("%s%s", mark, identity->description);
    if (*identity->label)
        return format_string("%s%s", mark, identity->label);
    if (identity->hash)
        return format_string("%s%s %08" PRIx32, mark, identity->title, identity->hash);
    return format_string("%s%s", mark, identity->title);
}

static void print_row(FILE *out, const struct layout *layout, const struct row *row)
{
    char *name = name_row(row);
    struct cells cells = cells_of(name, &row->gpu);
    for (enum side side = BEFORE; side < SIDE_COUNT; side++)
        if (!row->is_measured || !row->identity[side])
            snprintf(cells.ms[side], CELL_BYTES, "-");
    layout->line(out, &cells);
    free(name);
}

static void print_figure(FILE *out, const struct layout *layout, const char *name,
                         const struct figure *figure)
{
    struct cells cells = cells_of(name, figure);
    layout->line(out, &cells);
}

static bool is_notable(const struct figure *part, const struct figure *whole)
{
    return part->ms[BEFORE] > least_part * whole->ms[BEFORE] ||
           part->ms[AFTER] > least_part * whole->ms[AFTER];
}

static void print_totals(FILE *out, const struct layout *layout,
                         const struct comparison *comparison)
{
    const struct figure *totals = comparison->totals;
    if (comparison->drift.is_known) {
        print_figure(out, layout, "GPU time, less drift", &comparison->gpu_net);
        struct cells drift = cells_of_change("drift of unchanged rows", &comparison->drift);
        layout->line(out, &drift);
    }
    print_figure(out, layout, "GPU time, as measured", &totals[TOTAL_GPU]);
    if (is_notable(&totals[TOTAL_UNATTRIBUTED], &totals[TOTAL_GPU]))
        print_figure(out, layout, "  unattributed", &totals[TOTAL_UNATTRIBUTED]);
    print_figure(out, layout, "frame time, as measured", &totals[TOTAL_FRAME]);
    for (int part = 0; comparison->has_account && part < FIPS_PART_COUNT; part++) {
        char name[CELL_BYTES];
        snprintf(name, sizeof name, "  %s", fips_part_words[part]);
        if (is_notable(&totals[TOTAL_ACCOUNT + part], &totals[TOTAL_FRAME]))
            print_figure(out, layout, name, &totals[TOTAL_ACCOUNT + part]);
    }
    if (comparison->is_paced)
        print_figure(out, layout, "busy time in a frame", &totals[TOTAL_BUSY]);
    print_figure(out, layout, "frame time, p99", &totals[TOTAL_P99]);
    print_figure(out, layout, "slowest 1% of frames", &totals[TOTAL_SLOWEST]);
    print_figure(out, layout, "stutter: slowest 1% / median", &comparison->stutter);
    const struct figure *missed = &comparison->missed;
    if (missed->change.is_known) {
        struct figure percent = {{100 * missed->ms[BEFORE], 100 * missed->ms[AFTER]},
                                 .verdict = missed->verdict,
                                 .gate = missed->gate};
        print_figure(out, layout, "missed frames, %", &percent);
    }
}

/* Unless they were asked for, only those that surely moved. */
static void print_functions(FILE *out, const struct layout *layout,
                            const struct comparison *comparison)
{
    bool is_asked = comparison->by == FIPS_BY_FUNCTION;
    size_t room = comparison->shows_all_rows ? SIZE_MAX : is_asked ? SHOWN_ROWS : SHOWN_FUNCTIONS;
    for (size_t i = 0; i < comparison->function_count && room; i++) {
        const struct function_row *row = &comparison->functions[i];
        if (!is_asked && !comparison->shows_all_rows && row->cpu.verdict <= VERDICT_UNCHANGED)
            continue;
        char *name = format_string("CPU: %s", row->name);
        print_figure(out, layout, name, &row->cpu);
        free(name);
        room--;
    }
}

/* Counters are exact, so they have no interval. */
static void print_counters(FILE *out, const struct layout *layout,
                           const struct comparison *comparison)
{
    static const size_t shown[] = {FIPS_COUNTER_AT(draw_calls),
                                   FIPS_COUNTER_AT(dispatches),
                                   FIPS_COUNTER_AT(triangles),
                                   FIPS_COUNTER_AT(program_switches),
                                   FIPS_COUNTER_AT(framebuffer_switches),
                                   FIPS_COUNTER_AT(flushes),
                                   FIPS_COUNTER_AT(uniform_bytes),
                                   FIPS_COUNTER_AT(buffer_upload_bytes),
                                   FIPS_COUNTER_AT(texture_upload_bytes),
                                   FIPS_COUNTER_AT(readback_bytes),
                                   FIPS_COUNTER_AT(programs_linked)};
    struct side_totals before = side_totals(comparison, BEFORE),
                       after = side_totals(comparison, AFTER);
    for (const size_t *at = shown; at < shown + FIPS_COUNT(shown); at++) {
        double value = log(after.counters[*at] / before.counters[*at]);
        struct cells cells = cells_of_change(
            fips_counter_words[*at], &(struct change){isfinite(value), value, .high = INFINITY});
        write_count(cells.ms[BEFORE], before.counters[*at]);
        write_count(cells.ms[AFTER], after.counters[*at]);
        if (fabs(value) > log1p(least_counter_change))
            layout->line(out, &cells);
    }
}

static void say(FILE *out, const struct layout *layout, const char *lead, char *rest)
{
    layout->sentence(out, lead, rest);
    free(rest);
}

static void print_gate(FILE *out, const struct layout *layout, const struct comparison *comparison)
{
    const struct limits *limits = &comparison->limits;
    if (comparison->gate == GATE_INCONCLUSIVE)
        layout->sentence(out, comparison->fails ? "failed, not judged" : "not judged",
                         comparison->doubt);
    else if (comparison->missed.gate == GATE_FAILED)
        say(out, layout, "failed",
            format_string("over %g%% more of the frames surely miss their deadline",
                          limits->missed_percent));
    else if (comparison->stutter.gate == GATE_FAILED)
        say(out, layout, "failed",
            format_string("the stutter surely rose by over %g%%", limits->stutter_percent));
    else if (comparison->gate == GATE_FAILED)
        say(out, layout, "failed",
            format_string("a sure regression above %g%%%s", limits->gpu_percent,
                          comparison->drift.is_known ? ", once drift is subtracted" : ""));
    else if (comparison->gate == GATE_PASSED)
        layout->sentence(out, "passed", "nothing that matters rose above its limit");
}

static void print_opening(FILE *out, const struct layout *layout,
                          const struct comparison *comparison)
{
    layout->sentence(out, verdict_words[comparison->verdict], comparison->explanation);
    print_gate(out, layout, comparison);
    struct warnings warnings = warnings_find(comparison);
    for (size_t i = 0; i < warnings.count; i++)
        layout->sentence(out, "warning", warnings.all[i]);
    warnings_free(&warnings);
}

static void print_side(FILE *out, const struct layout *layout, const struct comparison *comparison,
                       enum side side)
{
    struct side_totals totals = side_totals(comparison, side);
    const struct selection *selection = &totals.first->selection;
    size_t count = comparison->counts[side];
    char scene[2 * CELL_BYTES] = "";
    if (selection->scene && selection->scene_count > 1)
        snprintf(scene, sizeof scene, "scene %zu, ", selection->scene);
    say(out, layout, side == BEFORE ? "before" : "after",
        format_string("%zu capture%s, %s%" PRIu64 " of %" PRIu64 " frames timed", count,
                      count == 1 ? "" : "s", scene, totals.timed_frames, totals.frames));
    layout->sentence(out, "verdict", totals.first->verdict);
    say(out, layout, "lows",
        format_string("1%% low %.1f fps; %" PRIu64 " hitch%s", totals.low_fps, totals.hitches,
                      totals.hitches == 1 ? "" : "es"));
    if (totals.worst_hitch)
        layout->sentence(out, "worst hitch", totals.worst_hitch);
}

static void print_closing(FILE *out, const struct layout *layout,
                          const struct comparison *comparison, size_t hidden_rows)
{
    bool has_marks = false;
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++)
        has_marks |= row_is_edited(row) || row->matched_by == MATCHED_BY_LINK_ORDER;
    say(out, layout, "rows",
        format_string("ms per frame%s%s", comparison->drift.is_known ? ", judged less drift" : "",
                      has_marks ? "; * edited, ? matched by link order" : ""));
    if (hidden_rows)
        say(out, layout, "not shown",
            format_string("%zu smaller row%s; --verbose shows all", hidden_rows,
                          hidden_rows == 1 ? "" : "s"));
    print_side(out, layout, comparison, BEFORE);
    print_side(out, layout, comparison, AFTER);
}

/* Without whole frames' times, a row that was never timed may be of any size. */
static bool is_small(const struct comparison *comparison, const struct row *row)
{
    const double *ms = row->gpu.ms, *gpu_ms = comparison->totals[TOTAL_GPU].ms;
    return ms[BEFORE] <= least_row * gpu_ms[BEFORE] && ms[AFTER] <= least_row * gpu_ms[AFTER] &&
           (row->is_measured || (comparison->has_whole_gpu && row->gpu.gate < GATE_INCONCLUSIVE));
}

static void print(FILE *out, const struct layout *layout, const struct comparison *comparison)
{
    print_opening(out, layout, comparison);
    fputs(layout->heading, out);
    size_t hidden_rows = 0;
    for (size_t i = 0; i < comparison->row_count; i++) {
        const struct row *row = &comparison->rows[i];
        if (comparison->shows_all_rows || row->gpu.gate == GATE_FAILED ||
            (i - hidden_rows < SHOWN_ROWS && !is_small(comparison, row)))
            print_row(out, layout, row);
        else
            hidden_rows++;
    }
    print_totals(out, layout, comparison);
    print_functions(out, layout, comparison);
    print_counters(out, layout, comparison);
    fputs("\n", out);
    print_closing(out, layout, comparison, hidden_rows);
}

void diff_text(const struct comparison *comparison, FILE *out)
{
    static const struct layout layout = {text_sentence, "\nbefore  after  change  95% interval\n",
                                         text_line};
    print(out, &layout, comparison);
}

void diff_markdown(const struct comparison *comparison, FILE *out)
{
    static const struct layout layout = {
        markdown_sentence,
        "| Row | Before | After | Change | 95% interval | Verdict |\n"
        "|---|--:|--:|--:|--:|---|\n",
        markdown_line};
    print(out, &layout, comparison);
}
