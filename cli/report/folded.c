/* Folded stacks for flamegraph.pl and speedscope, weighted by the run's GPU microseconds. */
#include <stdlib.h>
#include <string.h>

#include "analysis/keys.h"
#include "analysis/leaves.h"
#include "cli.h"
#include "report/formats.h"
#include "report/names.h"

struct stack {
    char *text;
    double gpu_ns;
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

static void write_source(const struct report *report, const struct fips_source *source, FILE *out)
{
    size_t count;
    double unattributed_ns;
    struct fips_leaf *leaves = must(fips_leaves_build(
        source, !(fips_key_traits[report->view.by] & FIPS_KEY_NESTS), &count, &unattributed_ns));
    struct stack *stacks = must(calloc(count + 1, sizeof *stacks));
    for (size_t i = 0; i < count; i++)
        stacks[i] =
            (struct stack){stack_text(report, source->catalog, leaves[i].row), leaves[i].gpu_ns};
    qsort(stacks, count, sizeof *stacks, compare_stacks);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && compare_stacks(&stacks[i], &stacks[i + 1]) == 0)
            stacks[i + 1].gpu_ns += stacks[i].gpu_ns;
        else if (stacks[i].gpu_ns > 500)
            fprintf(out, "%s %.0f\n", stacks[i].text, stacks[i].gpu_ns / 1000);
        free(stacks[i].text);
    }
    if (unattributed_ns > 500)
        fprintf(out, "(unattributed) %.0f\n", unattributed_ns / 1000);
    free(stacks);
    free(leaves);
}

void report_folded(const struct report *report, FILE *out)
{
    for (size_t i = 0; i < report->source_count; i++)
        write_source(report, &report->sources[i], out);
}
