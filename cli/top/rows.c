#include "top/rows.h"

#include <curses.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cpu_table.h"
#include "analysis/keys.h"
#include "analysis/line_counters.h"
#include "cli.h"
#include "top/terminal.h"

enum {
    FIGURE_COLUMNS = 8,
    ALL_FIGURES_FROM = 60, /* columns of screen; a narrower one has only the sorted figure */
    BARS_FROM = 40,
    WIDEST_BAR = 30,
    DEEPEST_INDENT = 20,
    COUNTERS_INDENT = 10
};

int rows_next_sort(int sort)
{
    if (!fips_columns[sort].name)
        return 0;
    do
        sort++;
    while (fips_columns[sort].name && !(fips_columns[sort].traits & FIPS_IN_TOP));
    return sort;
}

static int compare_lines(const void *left, const void *right, void *sort)
{
    const struct fips_line *a = left, *b = right;
    const struct fips_column *by = &fips_columns[*(const int *)sort];
    double difference =
        by->name ? fmax(fips_column_value(by, b), -1) - fmax(fips_column_value(by, a), -1)
                 : strverscmp(a->title, b->title);
    return difference < 0 ? -1 : difference > 0 ? 1 : fips_line_compare(a, b);
}

static int print_figure(int row, int column, const struct fips_line *line,
                        const struct fips_column *figure)
{
    double value = fips_column_value(figure, line);
    bool is_time = figure->unit == FIPS_UNIT_MS;
    if (isnan(value))
        return terminal_print(row, column, STYLE_PLAIN, "%*s", FIGURE_COLUMNS, "-");
    bool is_count = !is_time && (value >= 10 || value == round(value));
    int decimals = is_count || value >= 1000 ? 0 : is_time && value < 10 ? 3 : 2;
    return terminal_print(row, column, STYLE_PLAIN, "%*.*f", FIGURE_COLUMNS, decimals,
                          fmin(value, 9999999));
}

static int print_percent(int row, const struct fips_line *line)
{
    char percent[16] = "-";
    if (line->has_gpu)
        snprintf(percent, sizeof percent, "%s%.1f", line->few_frames ? "~" : "", line->percent);
    return terminal_print(row, 0, STYLE_PLAIN, "%6s", percent);
}

static void print_name(int row, int column, const struct fips_line *line, bool in_tree)
{
    column += in_tree ? (int)FIPS_MIN(2 * line->depth, DEEPEST_INDENT) : 0;
    column = terminal_print(row, column, STYLE_PLAIN, "%s", line->title);
    struct fips_text label = {0};
    fips_line_label(line, &label);
    terminal_print(row, column, STYLE_BOLD, "%s", fips_text_string(&label));
    fips_text_free(&label);
}

struct layout {
    const struct fips_column *barred; /* what the bars show */
    bool has_all_figures, is_tree;
    int bar_width;
    double most; /* a full bar */
};

static void draw_heading(int row, const struct layout *layout, size_t first, size_t end,
                         size_t count)
{
    terminal_print(row, 0, STYLE_BANNER, "%*s", COLS, "");
    int column = layout->has_all_figures ? terminal_print(row, 0, STYLE_BANNER, " GPU %%") : 0;
    FIPS_EACH_COLUMN (figure, FIPS_IN_TOP)
        if (layout->has_all_figures || figure == layout->barred)
            column =
                terminal_print(row, column, STYLE_BANNER, "%*s", FIGURE_COLUMNS, figure->heading);
    column += 2 + layout->bar_width;
    column = terminal_print(row, column, STYLE_BANNER, "per frame");
    if (end - first < count)
        terminal_print(row, column, STYLE_BANNER, " (rows %zu-%zu of %zu)", first + 1, end, count);
}

static void draw_line(int row, const struct layout *layout, const struct fips_line *line)
{
    int column = layout->has_all_figures ? print_percent(row, line) : 0;
    FIPS_EACH_COLUMN (figure, FIPS_IN_TOP)
        if (layout->has_all_figures || figure == layout->barred)
            column = print_figure(row, column, line, figure);
    terminal_bar(row, column + 1, layout->bar_width,
                 fips_column_value(layout->barred, line) / layout->most);
    print_name(row, column + 2 + layout->bar_width, line, layout->is_tree);
}

/* The rows that a line takes with its details, of `room` at most. Draws them unless `row` is -1.
 */
static int place_line(const struct fips_summary *summary, const struct layout *layout, int index,
                      int row, int room)
{
    const struct fips_line *line = &summary->lines[index];
    struct fips_text counters = {0};
    if (layout->has_all_figures) {
        fips_line_print_objects(line, &counters, COUNTERS_INDENT, (size_t)COLS);
        fips_line_print_counters(summary, line, &counters, COUNTERS_INDENT, (size_t)COLS);
    }
    must_succeed(!counters.failed);
    if (row >= 0)
        draw_line(row, layout, line);
    int used = 1;
    for (const char *at = fips_text_string(&counters); *at && used < room; used++) {
        int length = (int)strcspn(at, "\n");
        if (row >= 0)
            terminal_print(row + used, 0, STYLE_DIM, "%.*s", length, at);
        at += length + 1;
    }
    fips_text_free(&counters);
    return used;
}

/* The first line of the last screenful. */
static int furthest_scroll(const struct fips_summary *summary, const struct layout *layout,
                           int room)
{
    int first = (int)summary->line_count;
    for (int left = room; first && (left -= place_line(summary, layout, first - 1, -1, room)) >= 0;)
        first--;
    return first;
}

/* GL functions or sampled ones, as the text report has them. */
static void draw_cpu_lines(const struct fips_summary *summary, int *scroll, int top, int height)
{
    struct fips_text text = {.columns = (uint16_t)FIPS_MAX(COLS, ALL_FIGURES_FROM)};
    fips_cpu_table_heading(summary, &text);
    terminal_print(top, 0, STYLE_BANNER, "%-*s", COLS, fips_text_string(&text));
    fips_text_clear(&text);
    fips_cpu_table_print(summary, 0, &text);
    must_succeed(!text.failed);
    int count = (int)fips_listed_cpu_lines(summary)->count;
    *scroll = FIPS_MAX(FIPS_MIN(*scroll, count - height + 1), 0);
    char *rest = text.bytes;
    for (int i = 0; i < FIPS_MIN(count, *scroll + height - 1); i++) {
        const char *line = strsep(&rest, "\n");
        if (i >= *scroll)
            terminal_print(top + 1 + i - *scroll, 0, STYLE_PLAIN, "%s", line);
    }
    fips_text_free(&text);
}

void rows_draw(struct fips_summary *summary, int sort, int *scroll, int top, int height)
{
    if (height < 2)
        return;
    if (fips_listed_cpu_lines(summary) && fips_listed_cpu_lines(summary)->count) {
        draw_cpu_lines(summary, scroll, top, height);
        return;
    }
    struct layout layout = {.is_tree = sort == 0,
                            .barred = &fips_columns[fips_columns[sort].name ? sort : 0],
                            .has_all_figures = COLS >= ALL_FIGURES_FROM,
                            .bar_width = COLS < BARS_FROM ? 0 : FIPS_MIN(COLS / 7, WIDEST_BAR)};
    /* By GPU time they come sorted, and groups as a tree. */
    if (!layout.is_tree && summary->line_count)
        qsort_r(summary->lines, summary->line_count, sizeof *summary->lines, compare_lines, &sort);
    for (size_t i = 0; i < summary->line_count; i++)
        layout.most = fmax(layout.most, fips_column_value(layout.barred, &summary->lines[i]));

    int furthest = furthest_scroll(summary, &layout, height - 1);
    *scroll = FIPS_MAX(FIPS_MIN(*scroll, furthest), 0);
    int end = *scroll;
    for (int used = 1; used < height && end < (int)summary->line_count; end++)
        used += place_line(summary, &layout, end, top + used, height - used);
    draw_heading(top, &layout, (size_t)*scroll, (size_t)end, summary->line_count);
}
