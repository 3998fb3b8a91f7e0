/* Folded stacks for flamegraph.pl and speedscope, weighted by the run's GPU microseconds; or under
 * --by function and --by call, by its CPU microseconds. */
#include <stdlib.h>
#include <string.h>

#include "analysis/keys.h"
#include "analysis/leaves.h"
#include "cli.h"
#include "report/cpu.h"
#include "report/formats.h"

struct stack {
    char *text;
    double ns;
};

/* The format has no way to quote its separator. */
static void add_frame(struct fips_text *text, const char *name)
{
    fips_text_add(text, text->length ? ";" : "");
    size_t start = text->length;
    fips_text_printable(text, name, SIZE_MAX);
    for (size_t i = start; i < text->length; i++)
        if (text->bytes[i] == ';')
            text->bytes[i] = ',';
}

static char *stack_text(const struct report *report, const struct fips_catalog *catalog,
                        const struct fips_row *row)
{
    struct fips_text text = {0}, title = {0};
    struct path path;
    path_of_row(&path, report->symbols, catalog, row);
    if (report->source_count > 1)
        add_frame(&text, fips_catalog_string(catalog, catalog->command));
    for (size_t i = 0; i < path.depth; i++)
        add_frame(&text, path.names[i]);
    fips_row_title(catalog, row, &title);
    add_frame(&text, fips_text_string(&title));
    if (row->draw && report->view.by == FIPS_BY_DRAW) {
        fips_text_clear(&title);
        draw_labelled_title(catalog, row, &title);
        add_frame(&text, fips_text_string(&title));
    }
    fips_text_free(&title);
    return must(text.bytes);
}

static int compare_stacks(const void *left, const void *right)
{
    return strcmp(((const struct stack *)left)->text, ((const struct stack *)right)->text);
}

/* Frees the stacks. */
static void write_stacks(struct stack *stacks, size_t count, FILE *out)
{
    qsort(stacks, count, sizeof *stacks, compare_stacks);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && compare_stacks(&stacks[i], &stacks[i + 1]) == 0)
            stacks[i + 1].ns += stacks[i].ns;
        else if (stacks[i].ns > 500)
            fprintf(out, "%s %.0f\n", stacks[i].text, stacks[i].ns / 1000);
        free(stacks[i].text);
    }
    free(stacks);
}

static void write_rows(const struct report *report, const struct fips_source *source, FILE *out)
{
    size_t count;
    double unattributed_ns;
    struct fips_leaf *leaves = must(fips_leaves_build(
        source, !(fips_key_traits[report->view.by] & FIPS_KEY_NESTS), &count, &unattributed_ns));
    struct stack *stacks = must(calloc(count + 1, sizeof *stacks));
    for (size_t i = 0; i < count; i++)
        stacks[i] =
            (struct stack){stack_text(report, source->catalog, leaves[i].row), leaves[i].gpu_ns};
    write_stacks(stacks, count, out);
    if (unattributed_ns > 500)
        fprintf(out, "(unattributed) %.0f\n", unattributed_ns / 1000);
    free(leaves);
}

static void write_samples(const struct report *report, const struct fips_source *source, FILE *out)
{
    const struct fips_catalog *catalog = source->catalog;
    struct stack *stacks = must(calloc(source->totals->cpu.last + 1, sizeof *stacks));
    size_t count = 0;
    FIPS_EACH_CPU_SUM (sum, &source->totals->cpu, fips_source_segments(source), FIPS_CPU_SAMPLE) {
        struct fips_text text = {0};
        struct path path;
        path_of_stack(&path, catalog, sum->cell.id);
        if (report->source_count > 1)
            add_frame(&text, fips_catalog_string(catalog, catalog->command));
        add_frame(&text, cpu_thread_name(catalog, sum->cell.thread));
        for (size_t i = 0; i < path.depth; i++)
            add_frame(&text, path.names[i]);
        stacks[count++] = (struct stack){must(text.bytes), (double)sum->cell.ns};
    }
    write_stacks(stacks, count, out);
}

static void write_calls(const struct report *report, const struct fips_source *source, FILE *out)
{
    struct fips_summary summary;
    must_succeed(fips_summary_init(&summary, source, 1, &report->view));
    struct stack *stacks = must(calloc(summary.calls.count + 1, sizeof *stacks));
    for (size_t i = 0; i < summary.calls.count; i++) {
        struct fips_text text = {0};
        if (report->source_count > 1)
            add_frame(&text, fips_catalog_string(source->catalog, source->catalog->command));
        add_frame(&text, summary.calls.all[i].name);
        stacks[i] =
            (struct stack){must(strdup(fips_text_string(&text))),
                           summary.calls.all[i].cpu_ms * 1e6 * (double)summary.steady_frames};
        fips_text_free(&text);
    }
    write_stacks(stacks, summary.calls.count, out);
    fips_summary_free(&summary);
}

void report_folded(const struct report *report, FILE *out)
{
    for (size_t i = 0; i < report->source_count; i++)
        (report->view.by == FIPS_BY_FUNCTION ? write_samples
         : report->view.by == FIPS_BY_CALL   ? write_calls
                                             : write_rows)(report, &report->sources[i], out);
}
