#include "analysis/cpu_lines.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/functions.h"
#include "analysis/verdict.h"
#include "base/map.h"

struct builder {
    struct fips_cpu_lines *lines;
    struct fips_map indices; /* within one process: key -> 1 + index of its line */
    bool failed;
};

/* `blank` is what a new line starts as. */
static struct fips_cpu_line *line_for(struct builder *builder, uint64_t key,
                                      struct fips_cpu_line blank)
{
    struct fips_cpu_lines *lines = builder->lines;
    size_t index = fips_map_get(&builder->indices, key);
    if (index && lines->all)
        return &lines->all[index - 1];
    /* Doubles at each power of two. */
    struct fips_cpu_line *all = lines->count & (lines->count - 1)
                                    ? lines->all
                                    : realloc(lines->all, (2 * lines->count + 1) * sizeof *all);
    lines->all = all ? all : lines->all;
    if (!all || !fips_map_put(&builder->indices, key, lines->count + 1)) {
        builder->failed = true;
        return NULL;
    }
    lines->all[lines->count] = blank;
    return &lines->all[lines->count++];
}

/* Each segment's listed frames stand for all its frames. A segment that has none is taken to be
 * like the others. */
static void add_calls(struct builder *builder, const struct fips_summary *summary,
                      const struct fips_source *source)
{
    const struct fips_catalog *catalog = source->catalog;
    const struct fips_segment *segments = source->totals->segments;
    double frames = 0, covered_frames = 0;
    FIPS_EACH_SEGMENT (index, fips_source_segments(source)) {
        frames += (double)segments[index].times.all.count;
        covered_frames +=
            segments[index].sums.listed_frames ? (double)segments[index].times.all.count : 0;
    }
    struct fips_map cells = {0}; /* name -> the sum of its cells */
    FIPS_EACH_CPU_SUM (sum, &source->totals->cpu, fips_source_segments(source), FIPS_CPU_GL_CALL) {
        const struct fips_name *name = &catalog->names[sum->cell.id];
        int op = fips_word_find(fips_op_words, fips_catalog_string(catalog, name->detail));
        struct fips_cpu_cell *all = fips_map_object(&cells, sum->cell.id, sizeof *all);
        struct fips_cpu_line *line =
            line_for(builder, sum->cell.id,
                     (struct fips_cpu_line){catalog, fips_catalog_string(catalog, name->label),
                                            .op = op < 0 ? FIPS_OP_COUNT : op});
        builder->failed |= !all;
        if (!line || !all)
            break;
        const struct fips_segment *segment = &segments[sum->segment];
        double weight = (double)segment->times.all.count /
                        (double)FIPS_MAX(segment->sums.listed_frames, 1) * frames /
                        FIPS_MAX(covered_frames, 1) / (double)FIPS_MAX(summary->steady_frames, 1);
        line->calls += weight * (double)sum->cell.count;
        line->cpu_ms += weight * (double)sum->cell.ns / 1e6;
        line->waits += weight * (double)sum->cell.waits;
        line->wait_ms += weight * (double)sum->cell.wait_ns / 1e6;
        fips_cpu_cell_add(all, &sum->cell);
        line->object = fips_cpu_cell_object(all);
        line->redundant_percent =
            all->compared && all->compared >= all->count / 2
                ? FIPS_MIN(100 * (double)all->repeats / (double)all->compared, 100)
                : NAN;
    }
    fips_map_clear(&cells, free);
}

static struct fips_cpu_line *function_line(struct builder *builder,
                                           const struct fips_catalog *catalog, uint32_t thread,
                                           uint32_t function)
{
    return line_for(builder, (uint64_t)thread << 32 | function,
                    (struct fips_cpu_line){catalog, fips_function_name(catalog, function),
                                           .function = function, .thread = thread});
}

static bool calls_itself(const struct fips_catalog *catalog, uint32_t leaf, uint32_t outer)
{
    for (; leaf != outer; leaf = catalog->stacks[leaf].caller)
        if (catalog->stacks[leaf].function == catalog->stacks[outer].function)
            return true;
    return false;
}

static void add_functions(struct builder *builder, const struct fips_summary *summary,
                          const struct fips_source *source)
{
    const struct fips_catalog *catalog = source->catalog;
    FIPS_EACH_CPU_SUM (sum, &source->totals->cpu, fips_source_segments(source), FIPS_CPU_SAMPLE) {
        double ms = (double)sum->cell.ns / 1e6 / (double)FIPS_MAX(summary->steady_frames, 1);
        uint32_t leaf = sum->cell.id, id = leaf;
        uint32_t culprit = catalog->stacks[leaf].owner == FIPS_CODE_PROGRAM
                               ? fips_stack_culprit(catalog, leaf)
                               : 0;
        do {
            uint32_t function = catalog->stacks[id].function;
            struct fips_cpu_line *line =
                function_line(builder, catalog, sum->cell.thread, function);
            if (!line || calls_itself(catalog, leaf, id))
                continue;
            line->total_cpu_ms += ms;
            line->programs_ms += culprit && function == culprit ? ms : 0;
            line->cpu_ms += id == leaf ? ms : 0;
            line->samples += id == leaf ? (double)sum->cell.count : 0;
        } while ((id = catalog->stacks[id].caller));
    }
}

static void add_regions(struct builder *builder, const struct fips_summary *summary,
                        const struct fips_source *source)
{
    const struct fips_catalog *catalog = source->catalog;
    struct fips_map drawing = {0}; /* the groups that have GPU work */
    for (uint32_t row = 1; source->totals->cpu.last && row <= catalog->last_row; row++)
        for (uint32_t id = fips_row_is_gpu_work(&catalog->rows[row]) ? catalog->rows[row].group : 0;
             id && !fips_map_get(&drawing, id) && fips_map_put(&drawing, id, 1);)
            id = catalog->names[id].parent;
    FIPS_EACH_CPU_SUM (sum, &source->totals->cpu, fips_source_segments(source), FIPS_CPU_REGION) {
        const struct fips_name *name = &catalog->names[sum->cell.id];
        if (!name->detail || fips_map_get(&drawing, sum->cell.id))
            continue;
        struct fips_cpu_line *line =
            line_for(builder, (uint64_t)sum->cell.thread << 32 | sum->cell.id,
                     (struct fips_cpu_line){catalog, fips_catalog_string(catalog, name->label),
                                            .thread = sum->cell.thread, .group = sum->cell.id});
        if (line)
            line->cpu_ms += (double)fips_minus_or_zero(sum->cell.ns, sum->cell.wait_ns) / 1e6 /
                            (double)FIPS_MAX(summary->sums.frames, 1);
    }
    fips_map_clear(&drawing, NULL);
}

static int compare_lines(const void *left, const void *right)
{
    const struct fips_cpu_line *a = left, *b = right;
    double lead = b->cpu_ms + b->wait_ms - (a->cpu_ms + a->wait_ms);
    lead = lead != 0 ? lead : b->total_cpu_ms + b->calls - (a->total_cpu_ms + a->calls);
    int order = lead != 0 ? (lead > 0) - (lead < 0) : strcmp(a->name, b->name);
    return order ? order : (int)a->thread - (int)b->thread;
}

typedef void (*line_adder)(struct builder *builder, const struct fips_summary *summary,
                           const struct fips_source *source);

static bool build(struct fips_cpu_lines *lines, line_adder add, const struct fips_summary *summary,
                  const struct fips_source *sources, size_t source_count)
{
    struct builder builder = {lines};
    for (size_t i = 0; i < source_count; i++) {
        add(&builder, summary, &sources[i]);
        fips_map_clear(&builder.indices, NULL);
    }
    if (lines->count)
        qsort(lines->all, lines->count, sizeof *lines->all, compare_lines);
    return !builder.failed;
}

bool fips_cpu_lines_build(struct fips_summary *summary, const struct fips_source *sources,
                          size_t source_count)
{
    return build(&summary->calls, add_calls, summary, sources, source_count) &&
           build(&summary->functions, add_functions, summary, sources, source_count) &&
           build(&summary->regions, add_regions, summary, sources, source_count);
}

struct fips_sampled_split fips_sampled_split_of(const struct fips_source *source, uint32_t thread)
{
    struct fips_sampled_split split = {0};
    FIPS_EACH_CPU_SUM (sum, &source->totals->cpu, fips_source_segments(source), FIPS_CPU_SAMPLE) {
        enum fips_code_owner owner = source->catalog->stacks[sum->cell.id].owner;
        if (sum->cell.thread != thread || !sum->cell.id || owner == FIPS_CODE_FIPS ||
            owner == FIPS_CODE_RUNTIME)
            continue;
        *(owner == FIPS_CODE_DRIVER ? &split.driver_ns : &split.program_ns) += sum->cell.ns;
        split.samples += sum->cell.count;
    }
    return split;
}

/* Samples leave out the kernel's time, so each side has at least what they show. If none is in a
 * driver, fips may not know this one's files. The page does the same, in model.js. */
void fips_account_follow_samples(struct fips_summary *summary, struct fips_sampled_split split)
{
    double *account = summary->account_ms, frames = (double)FIPS_MAX(summary->steady_frames, 1),
           program_excess_ms = account[FIPS_PART_PROGRAM] - (double)split.program_ns / 1e6 / frames,
           driver_excess_ms = account[FIPS_PART_DRIVER] - (double)split.driver_ns / 1e6 / frames;
    if (split.samples < FIPS_LEAST_ACCOUNT_SAMPLES || !split.driver_ns ||
        program_excess_ms * driver_excess_ms >= 0)
        return;
    double moved_ms = program_excess_ms > 0 ? FIPS_MIN(program_excess_ms, -driver_excess_ms)
                                            : -FIPS_MIN(-program_excess_ms, driver_excess_ms);
    account[FIPS_PART_PROGRAM] -= moved_ms;
    account[FIPS_PART_DRIVER] += moved_ms;
}

/* A clock also lengthens each call that it is put around, by more than one reading's cost. */
static void fit_calls_to_account(struct fips_summary *summary)
{
    const double most_error_ms = 30e-6;
    struct fips_cpu_lines *lines = &summary->calls;
    double excess_ms = -summary->account_ms[FIPS_PART_DRIVER], calls = 0;
    for (size_t i = 0; i < lines->count; i++) {
        excess_ms += lines->all[i].cpu_ms;
        calls += lines->all[i].calls;
    }
    if (excess_ms <= 0 || calls <= 0)
        return;
    for (size_t i = 0; i < lines->count; i++) {
        struct fips_cpu_line *line = &lines->all[i];
        line->cpu_ms -= FIPS_MIN(line->calls * FIPS_MIN(excess_ms / calls, most_error_ms),
                                 line->cpu_ms * 2 / 3);
    }
    qsort(lines->all, lines->count, sizeof *lines->all, compare_lines);
}

void fips_cpu_times_reconcile(struct fips_summary *summary, const struct fips_source *source)
{
    const struct fips_listed_thread *render = fips_loads_of(summary).render;
    if (render)
        fips_account_follow_samples(summary, fips_sampled_split_of(source, render->id));
    fit_calls_to_account(summary);
}

#define FIELD(name) #name, offsetof(struct fips_cpu_line, name)

/* Scripts rely on these names and on their order in CSV: add only at the end. */
const struct fips_cpu_column *fips_cpu_columns(enum fips_by by)
{
    static const struct fips_cpu_column of_calls[] = {
        {FIELD(cpu_ms), "CPU ms"}, {FIELD(wait_ms), "wait ms"},
        {FIELD(calls), "calls"},   {FIELD(redundant_percent), "same %"},
        {FIELD(waits), NULL},      {0}};
    static const struct fips_cpu_column of_functions[] = {
        {FIELD(cpu_ms), "CPU ms"}, {FIELD(total_cpu_ms), "total ms"}, {FIELD(samples), NULL}, {0}};
    return by == FIPS_BY_CALL ? of_calls : of_functions;
}

void fips_cpu_line_object(const struct fips_cpu_line *line, struct fips_text *text)
{
    bool is_texture = line->op == FIPS_OP_TEX_IMAGE || line->op == FIPS_OP_GET_TEX_IMAGE;
    if (line->object)
        fips_text_format(text, "%s %" PRIu32, is_texture ? "texture" : "buffer", line->object);
}
