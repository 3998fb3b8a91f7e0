#include "profile/lines.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    ENOUGH_TIMED_FRAMES = 5
};

static struct fips_line line_of(const struct fips_source *source, uint32_t id, double frames)
{
    const struct fips_row *row = &source->catalog->rows[id];
    const struct fips_estimate *estimate = &source->totals->rows[id];
    struct fips_estimated result = fips_estimate_result(estimate);
    struct fips_line line = {
        .catalog = source->catalog,
        .name = row->shader ? &source->catalog->names[row->shader] : NULL,
        .op = row->op,
        .calls = result.calls / frames,
        .timed_frames = estimate->timed_frames,
        .has_gpu =
            fips_op_traits[row->op] & FIPS_ON_GPU && result.unpriced_calls <= result.calls / 2,
        .has_cpu = result.uncosted_calls <= result.calls / 2,
    };
    line.gpu_ms = line.has_gpu ? result.gpu_ns / frames / 1e6 : 0;
    line.cpu_ms = line.has_cpu ? result.cpu_ns / frames / 1e6 : 0;
    bool sampled = estimate->timed_calls < estimate->calls * 9 / 10;
    line.few_frames =
        line.has_gpu && sampled &&
        (estimate->timed_frames < ENOUGH_TIMED_FRAMES || result.guessed_calls > result.calls / 10);
    return line;
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int dearest_first(const void *left, const void *right)
{
    const struct fips_line *a = left, *b = right;
    int order = compare(b->gpu_ms, a->gpu_ms);
    order = order ? order : b->has_gpu - a->has_gpu;
    order = order ? order : compare(b->cpu_ms, a->cpu_ms);
    order = order ? order : (int)a->op - (int)b->op;
    return order ? order : compare((double)(uintptr_t)a->name, (double)(uintptr_t)b->name);
}

bool fips_lines_build(struct fips_summary *summary, const struct fips_source *sources,
                      size_t source_count)
{
    size_t capacity = 1;
    for (size_t i = 0; i < source_count; i++)
        capacity += sources[i].totals->used_count;
    summary->lines = malloc(capacity * sizeof *summary->lines);
    if (!summary->lines)
        return false;

    double frames = (double)FIPS_MAX(summary->sums.frames, 1);
    for (const struct fips_source *source = sources; source < sources + source_count; source++) {
        for (size_t i = 0; i < source->totals->used_count; i++) {
            struct fips_line line = line_of(source, source->totals->used[i], frames);
            summary->gpu_ms += line.gpu_ms;
            summary->has_gpu |= line.has_gpu;
            summary->lines[summary->line_count++] = line;
        }
    }
    for (size_t i = 0; i < summary->line_count && summary->gpu_ms > 0; i++)
        summary->lines[i].percent = 100 * summary->lines[i].gpu_ms / summary->gpu_ms;
    qsort(summary->lines, summary->line_count, sizeof *summary->lines, dearest_first);
    return true;
}

void fips_line_title(const struct fips_line *line, struct fips_text *title)
{
    const struct fips_name *name = line->name;
    if (!name) {
        fips_text_add(title, fips_op_titles[line->op]);
        return;
    }
    const char *members = fips_catalog_string(line->catalog, name->detail);
    if (name->kind == FIPS_NAME_MERGED)
        fips_text_add(title, "Other shader programs");
    else if (name->kind == FIPS_NAME_PROGRAM)
        fips_text_format(title, "Shader program %" PRIu32, name->number);
    else if (name->kind == FIPS_NAME_PIPELINE)
        fips_text_format(title, "Shader pipeline %s", members);
    else if (*members)
        fips_text_format(title, "ARB programs %s", members);
    else
        fips_text_format(title, "ARB program %" PRIu32, name->number);
}
