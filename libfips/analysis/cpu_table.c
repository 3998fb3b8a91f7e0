#include "analysis/cpu_table.h"

#include <math.h>

#include "analysis/cpu_lines.h"
#include "analysis/functions.h"

enum {
    FIGURE_WIDTH = 9,
    NAME_GAP = 3
};

void fips_cpu_table_heading(const struct fips_summary *summary, struct fips_text *text)
{
    for (const struct fips_cpu_column *it = fips_cpu_columns(summary->wanted_by); it->heading; it++)
        fips_text_format(text, "%*s", FIGURE_WIDTH, it->heading);
    if (summary->wanted_by == FIPS_BY_FUNCTION)
        fips_text_format(text, "%*s%-*s", NAME_GAP, "", FIPS_THREAD_NAME_BYTES - NAME_GAP,
                         "thread");
    fips_text_format(text, "%*sper frame", NAME_GAP, "");
}

static void print_figures(const struct fips_summary *summary, const struct fips_cpu_line *line,
                          struct fips_text *out)
{
    for (const struct fips_cpu_column *it = fips_cpu_columns(summary->wanted_by); it->heading;
         it++) {
        double value = FIPS_MIN(fips_cpu_column_value(it, line), 99999999);
        bool is_count = it->offset == offsetof(struct fips_cpu_line, calls),
             is_share = it->offset == offsetof(struct fips_cpu_line, redundant_percent);
        int decimals = is_share || value >= 1e5     ? 0
                       : is_count                   ? value < 10 && value != (double)(int)value
                       : summary->frame_ms.mean < 2 ? 3
                                                    : 2;
        if (isnan(fips_cpu_column_value(it, line)))
            fips_text_format(out, "%*s", FIGURE_WIDTH, "-");
        else
            fips_text_decimal(out, value, decimals, FIGURE_WIDTH);
    }
    fips_text_format(out, "%*s", NAME_GAP, "");
}

static void print_name(const struct fips_summary *summary, const struct fips_cpu_line *line,
                       size_t room, struct fips_text *out)
{
    if (summary->wanted_by == FIPS_BY_FUNCTION) {
        const char *thread = line->thread ? line->catalog->threads[line->thread].name : "(others)";
        size_t used = fips_text_printable(out, thread, FIPS_THREAD_NAME_BYTES - 1);
        fips_text_format(out, "%*s", (int)(FIPS_THREAD_NAME_BYTES - used), "");
        fips_function_title(line->catalog, line->function, out,
                            FIPS_MAX(room, FIPS_THREAD_NAME_BYTES + 8) - FIPS_THREAD_NAME_BYTES);
        return;
    }
    struct fips_text name = {0};
    fips_text_format(&name, "%s%s", line->name, line->object ? ", on " : "");
    fips_cpu_line_object(line, &name);
    fips_text_abridged(out, fips_text_string(&name), room);
    fips_text_free(&name);
}

void fips_cpu_table_print(const struct fips_summary *summary, size_t max_lines,
                          struct fips_text *out)
{
    const struct fips_cpu_lines *lines = fips_listed_cpu_lines(summary);
    size_t shown = max_lines && lines->count > max_lines + 1 ? max_lines : lines->count;
    for (size_t i = 0; i < shown; i++) {
        size_t start = out->length;
        print_figures(summary, &lines->all[i], out);
        print_name(summary, &lines->all[i], fips_text_columns(out) - (out->length - start), out);
        fips_text_add(out, "\n");
    }
    struct fips_cpu_line rest = {.redundant_percent = NAN, .total_cpu_ms = NAN};
    for (size_t i = shown; i < lines->count; i++) {
        rest.cpu_ms += lines->all[i].cpu_ms;
        rest.wait_ms += lines->all[i].wait_ms;
        rest.calls += lines->all[i].calls;
    }
    if (shown < lines->count) {
        print_figures(summary, &rest, out);
        fips_text_format(out, "(%zu more)\n", lines->count - shown);
    }
}
