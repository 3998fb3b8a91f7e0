#include "top/screen.h"

#include <curses.h>
#include <inttypes.h>
#include <string.h>

#include "analysis/functions.h"
#include "analysis/verdict_words.h"
#include "cli.h"
#include "top/terminal.h"

enum {
    AXIS_COLUMNS = 9,
    GAUGE_COLUMNS = 10,
    KEY_VALUES_FROM = 60, /* columns of screen */
    /* Rows of screen from which each part is shown. */
    KEYS_FROM = 3,
    CHART_FROM = 7,
    USAGE_FROM = 9,
    HITCHES_FROM = 12,
    VERDICT_FROM = 14,
    NOTES_FROM = 16,
    CPU_FROM = 20
};
static const double column_ms = 100; /* of the chart, at most, unless one frame is longer */

static int print_figure(int row, int column, enum style style, const char *before, double value,
                        const char *after)
{
    struct fips_text figure = {0};
    fips_text_figure(&figure, value);
    column = terminal_print(row, column, style, "%s%s%s", before,
                            isnan(value) ? "-" : fips_text_string(&figure), after);
    fips_text_free(&figure);
    return column;
}

static void draw_title(const struct screen *screen)
{
    terminal_print(0, 0, STYLE_BANNER, "%*s", COLS, "");
    const struct fips_catalog *catalog = screen->snapshot ? screen->snapshot->catalog : NULL;
    if (catalog)
        terminal_print(0, 0, STYLE_BANNER, "%s (pid %" PRIu32 ") on %s",
                       fips_catalog_string(catalog, catalog->command), catalog->pid,
                       fips_catalog_string(catalog, catalog->renderer));
    else
        terminal_print(0, 0, STYLE_BANNER, "fips top");
    const char *condition = screen->is_paused ? "display paused" : screen->condition;
    terminal_print(0, FIPS_MAX(COLS - (int)strlen(condition) - 3, 0), STYLE_BANNER, " [%s]",
                   condition);
}

static void draw_keys(const struct screen *screen)
{
    const char *heading =
        fips_columns[screen->sort].name ? fips_columns[screen->sort].heading : "name";
    char sort[16];
    snprintf(sort, sizeof sort, "%.*s", (int)strcspn(heading, " "), heading);
    const char *const keys[][3] = {{"q", "quit", ""},
                                   {"s", "sort", sort},
                                   {"g", "group", fips_by_words[screen->by]},
                                   {"p", screen->is_paused ? "resume" : "pause", ""},
                                   {"w", screen->shows_whole ? "recent" : "whole run", ""},
                                   {screen->has_other_processes ? "n" : NULL, "process", ""},
                                   {"j/k", "scroll", ""}};
    int column = 0;
    for (size_t i = 0; i < FIPS_COUNT(keys); i++) {
        if (!keys[i][0])
            continue;
        column = terminal_print(LINES - 1, column, STYLE_BANNER, "%s", keys[i][0]);
        column = terminal_print(LINES - 1, column, STYLE_PLAIN, " %s", keys[i][1]);
        if (*keys[i][2] && COLS >= KEY_VALUES_FROM)
            column = terminal_print(LINES - 1, column, STYLE_PLAIN, ": %s", keys[i][2]);
        column += 2;
    }
}

static void draw_frame_rate(int row, const struct fips_summary *summary)
{
    bool known = summary->frame_ms.mean > 0;
    int column =
        print_figure(row, 0, STYLE_BOLD, "", known ? 1000 / summary->frame_ms.mean : NAN, " fps");
    column = print_figure(row, column, STYLE_BOLD, "   frame ",
                          known ? summary->frame_ms.mean : NAN, " ms");
    column =
        print_figure(row, column, STYLE_PLAIN, " (p99 ", known ? summary->frame_ms.p99 : NAN, ")");
    column = print_figure(row, column, STYLE_BOLD, "   GPU ",
                          summary->has_gpu ? summary->gpu_ms : NAN, " ms");
    terminal_print(row, column, STYLE_PLAIN, "   frames %" PRIu64 "-%" PRIu64,
                   summary->sums.first_number, summary->sums.last_number);
}

static int draw_verdict(int row, const struct fips_summary *summary)
{
    struct fips_text text = {0};
    fips_verdict_describe(summary, &text);
    terminal_print(row++, 0, STYLE_BOLD, "%s", fips_text_string(&text));
    fips_text_clear(&text);
    fips_loads_describe(summary, &text);
    terminal_print(row++, 0, STYLE_PLAIN, "%s", fips_text_string(&text));
    fips_text_free(&text);
    return row;
}

/* The render thread's work with its largest GL functions, and the program's largest functions. */
static int draw_cpu_side(int row, const struct fips_summary *summary)
{
    enum {
        MOST_NAMED = 2,
        NAME_COLUMNS = 28
    };
    const double *ms = summary->account_ms;
    if (!summary->has_account)
        return row;
    int column =
        print_figure(row, 0, STYLE_PLAIN, "Render thread: program ", ms[FIPS_PART_PROGRAM], " ms");
    column = print_figure(row, column, STYLE_PLAIN, ", driver ", ms[FIPS_PART_DRIVER], " ms");
    for (size_t i = 0; i < FIPS_MIN(summary->calls.count, MOST_NAMED); i++) {
        column = terminal_print(row, column, STYLE_PLAIN, "%s%s", i ? ", " : "; ",
                                summary->calls.all[i].name);
        column = print_figure(row, column, STYLE_PLAIN, " ", summary->calls.all[i].cpu_ms, "");
    }
    column = 0;
    for (size_t i = 0, named = 0; i < summary->functions.count && named < MOST_NAMED; i++) {
        const struct fips_cpu_line *line = &summary->functions.all[i];
        if (line->programs_ms <= 0)
            continue;
        struct fips_text title = {0};
        fips_function_title(line->catalog, line->function, &title, NAME_COLUMNS);
        column = terminal_print(row + 1, column, STYLE_PLAIN, "%s%s",
                                named++ ? ", " : "All threads: ", fips_text_string(&title));
        column = print_figure(row + 1, column, STYLE_PLAIN, " ", line->programs_ms, " ms");
        fips_text_free(&title);
    }
    return row + 1 + (column > 0);
}

static int draw_gauge(int row, int column, const char *name, double percent)
{
    if (isnan(percent))
        return terminal_print(row, column, STYLE_PLAIN, "%s    -   ", name);
    column = terminal_print(row, column, STYLE_PLAIN, "%s %3.0f%% ", name, fmin(percent, 99999));
    if (COLS < 6 * GAUGE_COLUMNS)
        return column + 2;
    column = terminal_print(row, column, STYLE_DIM, "[");
    terminal_bar(row, column, GAUGE_COLUMNS, percent / 100);
    return terminal_print(row, column + GAUGE_COLUMNS, STYLE_DIM, "] ");
}

static void draw_usage(int row, struct fips_usage usage, const struct fips_summary *summary)
{
    const struct fips_frame_totals *sums = &summary->sums;
    if (summary->has_gpu && sums->duration_ns && isnan(usage.gpu_percent))
        fips_usage_offer_load(
            &usage, 100 * summary->gpu_ms * 1e6 * (double)sums->frames / (double)sums->duration_ns,
            FIPS_USAGE_TIMING);
    int column = draw_gauge(row, 0, "CPU", usage.cpu_user_percent + usage.cpu_system_percent);
    column = draw_gauge(row, column + 1, "GPU", usage.gpu_percent);
    if (usage.source)
        column =
            terminal_print(row, column, STYLE_DIM, "%s", fips_usage_source_words[usage.source]);
    const struct {
        const char *before, *after;
        double value;
    } levels[] = {{"  ", " MHz", usage.frequency_mhz},
                  {"  ", " W", usage.power_w},
                  {"  VRAM ", " MiB", usage.gpu_memory_bytes / (1 << 20)},
                  {"  RAM ", " MiB", usage.resident_bytes / (1 << 20)}};
    for (size_t i = 0; i < FIPS_COUNT(levels); i++)
        if (!isnan(levels[i].value))
            column = terminal_print(row, column, STYLE_PLAIN, "%s%.0f%s", levels[i].before,
                                    levels[i].value, levels[i].after);
}

/* The longest of these frames, less the time that timing may have added to it. If nearly all frames
 * were timed, that time is left in, as in the summary. */
static double longest_ms(const struct history *history, const struct fips_summary *summary,
                         uint64_t first, uint64_t count)
{
    double longest = 0;
    for (uint64_t i = first; i < FIPS_MIN(first + count, history->frame_count); i++) {
        struct frame_time time = history->frames[i % RECENT_FRAMES];
        double ms = time.ms - time.cost_ms;
        longest = fmax(longest, fmax(ms, fmin(time.ms, summary->frame_ms.p50)));
    }
    return longest;
}

/* A power of two, so that the columns stay as they are while the chart moves on. */
static uint64_t frames_per_column(const struct history *history, double frame_ms, uint64_t width)
{
    uint64_t frames = 1;
    while (2 * (double)frames * frame_ms <= column_ms && frames * width < history->frame_count &&
           2 * frames * width <= RECENT_FRAMES)
        frames *= 2;
    return frames;
}

static void draw_chart(int top, int height, const struct history *history,
                       const struct fips_summary *summary)
{
    int left = COLS >= 3 * AXIS_COLUMNS ? AXIS_COLUMNS : 0;
    uint64_t width = (uint64_t)(COLS - left);
    uint64_t step = frames_per_column(history, summary->frame_ms.p50, width);
    uint64_t end = (history->frame_count + step - 1) / step, first = fips_minus_or_zero(end, width);
    double most_ms = 0;
    for (uint64_t i = first; i < end; i++)
        most_ms = fmax(most_ms, longest_ms(history, summary, i * step, step));
    for (uint64_t i = first; i < end; i++) {
        double cells = height * longest_ms(history, summary, i * step, step) / most_ms;
        for (int level = 0; level < height; level++)
            terminal_column(top + height - 1 - level, COLS - (int)(end - i),
                            fmax(cells, 0.125) - level);
    }
    if (left && end)
        print_figure(top, 0, STYLE_DIM, "", most_ms, " ms");
    if (left && height > 1)
        terminal_print(top + height - 1, 0, STYLE_DIM, "frame");
}

/* The parts below the table go upwards from `bottom`, and return the new one. */
static int draw_notes(int bottom, const struct fips_summary *summary)
{
    const char *complaint = terminal_complaint();
    if (*complaint)
        terminal_print(--bottom, 0, STYLE_WARNING, "%.*s", (int)strcspn(complaint, "\n"),
                       complaint);
    struct fips_text notes = {0};
    fips_summary_notes(summary, &notes);
    must_succeed(!notes.failed);
    char *rest = notes.bytes;
    for (int room = LINES / 8; room && rest && *rest; room--)
        terminal_print(--bottom, 0, STYLE_WARNING, "%s", strsep(&rest, "\n"));
    fips_text_free(&notes);
    if (summary->unattributed_ms > 0.005 * summary->gpu_ms)
        terminal_print(--bottom, 0, STYLE_WARNING, "%.1f%% of the GPU time is unattributed",
                       100 * summary->unattributed_ms / summary->gpu_ms);
    terminal_print(--bottom, 0, STYLE_DIM,
                   "%" PRIu64 " of %" PRIu64 " frames timed (%s); fips cost %.1f%%",
                   summary->sums.timed_frames, summary->sums.frames,
                   fips_method_words[summary->method], summary->cost_percent);
    return bottom;
}

static int draw_hitches(int bottom, const struct history *history,
                        const struct fips_catalog *catalog)
{
    if (*history->mark)
        terminal_print(--bottom, 0, STYLE_PLAIN, "mark   frame %" PRIu64 ": %s",
                       history->mark_frame, history->mark);
    if (!history->hitch_count)
        terminal_print(--bottom, 0, STYLE_DIM, "no hitches");
    for (size_t i = FIPS_MIN(history->hitch_count, (size_t)LINES / 7); i-- > 0;) {
        struct fips_text text = {0};
        fips_hitch_describe(&history->hitches[i], catalog, &text);
        terminal_print(--bottom, 0, STYLE_PLAIN, "hitch  %s", fips_text_string(&text));
        fips_text_free(&text);
    }
    return bottom;
}

static void draw_figures(struct screen *screen)
{
    const struct snapshot *snapshot = screen->snapshot;
    struct fips_source source = {snapshot->catalog,
                                 screen->shows_whole ? &snapshot->whole : &snapshot->window};
    struct fips_view view = symbols_view(screen->symbols, screen->by);
    struct fips_summary summary;
    must_succeed(fips_summary_init(&summary, &source, 1, &view));

    int top = 1, bottom = LINES - 1;
    draw_frame_rate(top++, &summary);
    if (LINES >= USAGE_FROM)
        draw_usage(top++, snapshot->history.usage, &summary);
    if (LINES >= VERDICT_FROM)
        top = draw_verdict(top, &summary);
    if (LINES >= CPU_FROM)
        top = draw_cpu_side(top, &summary);
    if (LINES >= CHART_FROM) {
        int height = FIPS_MIN(LINES / CHART_FROM, 6);
        draw_chart(top, height, &snapshot->history, &summary);
        top += height;
    }
    if (LINES >= NOTES_FROM)
        bottom = draw_notes(bottom, &summary);
    if (LINES >= HITCHES_FROM)
        bottom = draw_hitches(bottom, &snapshot->history, snapshot->catalog);
    rows_draw(&summary, screen->sort, &screen->scroll, top, bottom - top);
    fips_summary_free(&summary);
}

void screen_draw(struct screen *screen)
{
    erase();
    draw_title(screen);
    if (screen->snapshot)
        draw_figures(screen);
    if (LINES >= KEYS_FROM)
        draw_keys(screen);
    refresh();
}
