#include "analysis/lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/draws.h"
#include "analysis/keys.h"
#include "analysis/line_counters.h"
#include "analysis/line_places.h"
#include "base/map.h"

struct builder {
    struct fips_summary *summary;
    const struct fips_view *view;
    const struct fips_catalog *catalog;
    const struct fips_source *source;
    struct fips_counter_slots slots;
    struct fips_map indices; /* within one process: key -> 1 + index of its line */
    size_t capacity;
    double frames;
    double variance; /* of all leaves, in square milliseconds per frame */
    bool failed;
};

static bool make_room(struct builder *builder)
{
    struct fips_summary *summary = builder->summary;
    if (summary->line_count < builder->capacity)
        return true;
    size_t capacity = builder->capacity * 2 + 16;
    struct fips_line *lines = realloc(summary->lines, capacity * sizeof *lines);
    if (lines) {
        summary->lines = lines;
        builder->capacity = capacity;
    }
    return lines;
}

/* The line for name `id` of this row, new if need be. Under a splitting key, names with the same
 * title share a line. */
static struct fips_line *line_for(struct builder *builder, const struct fips_row *row, uint32_t id)
{
    struct fips_summary *summary = builder->summary;
    const struct fips_key *shown = &fips_keys[summary->by];
    bool splits = fips_key_traits[summary->by] & FIPS_KEY_SPLITS;
    bool by_op =
        summary->by == FIPS_BY_OP || (fips_key_traits[summary->by] & FIPS_KEY_REFINES && !id);
    struct fips_text title = {0};
    uint64_t key = id;
    if (by_op) {
        id = row->shader;
        key = fips_shader_identity(builder->catalog, row);
    } else if (splits) {
        shown->title(builder->view, builder->catalog, id, &title);
        key = fips_hash(FIPS_HASH_START, title.bytes, title.length);
        id = 0;
    }
    size_t index = fips_map_get(&builder->indices, key);
    if (!index && by_op)
        fips_row_title(builder->catalog, row, &title);
    else if (!index && !splits)
        shown->title(builder->view, builder->catalog, id, &title);
    if (!index && title.bytes && make_room(builder) &&
        fips_map_put(&builder->indices, key, summary->line_count + 1)) {
        index = ++summary->line_count;
        summary->lines[index - 1] =
            (struct fips_line){.catalog = builder->catalog,
                               .title = title.bytes,
                               .name = id ? &builder->catalog->names[id] : NULL,
                               .op = row->op,
                               .is_compute = true};
        title.bytes = NULL;
    }
    fips_text_free(&title);
    builder->failed |= !index;
    return index ? &summary->lines[index - 1] : NULL;
}

static void add_to_line(struct builder *builder, struct fips_line *line,
                        const struct fips_leaf *leaf, bool is_own)
{
    if (!line)
        return;
    double gpu_ms = leaf->gpu_ns / builder->frames / 1e6, calls = leaf->calls / builder->frames;
    line->gpu_ms += gpu_ms;
    line->cpu_ms += leaf->cpu_ns / builder->frames / 1e6;
    line->calls += calls;
    line->self_gpu_ms += is_own ? gpu_ms : 0;
    line->self_calls += is_own ? calls : 0;
    line->variance += leaf->variance / (builder->frames * builder->frames * 1e12);
    line->unseen_ms = FIPS_MAX(line->unseen_ms, leaf->unseen_ns / builder->frames / 1e6);
    line->timed_frames = FIPS_MAX(line->timed_frames, leaf->timed_frames);
    line->on_gpu |= fips_op_traits[leaf->row->op] & FIPS_ON_GPU;
    line->is_compute &= fips_row_is_dispatch(builder->catalog, leaf->row);
    line->has_gpu |= leaf->has_gpu;
    line->has_cpu |= leaf->has_cpu;
    builder->failed |=
        !fips_line_count_leaf(builder->summary, builder->source, &builder->slots, leaf, line);
}

static void add_leaf(struct builder *builder, const struct fips_leaf *leaf)
{
    struct fips_summary *summary = builder->summary;
    const struct fips_row *row = leaf->row;
    summary->gpu_ms += leaf->gpu_ns / builder->frames / 1e6;
    summary->first_use_ms += leaf->first_use_ns / builder->frames / 1e6;
    builder->variance += leaf->variance / (builder->frames * builder->frames * 1e12);
    summary->has_gpu |= leaf->has_gpu;
    if (row->op == FIPS_OP_SHADER)
        summary->draws_cpu_ms += leaf->cpu_ns / builder->frames / 1e6;
    if (fips_op_traits[row->op] & FIPS_ON_GPU) {
        summary->gpu_calls += leaf->calls / builder->frames;
        summary->timed_calls += leaf->timed_calls / builder->frames;
        summary->unmeasured_calls += leaf->has_gpu ? 0 : leaf->calls / builder->frames;
    }
    uint32_t id = row->keys[summary->by];
    summary->has_key |= id;
    add_to_line(builder, line_for(builder, row, id), leaf, true);
    for (int depth = 0; fips_key_traits[summary->by] & FIPS_KEY_NESTS &&
                        depth < FIPS_MAX_GROUP_DEPTH && (id = builder->catalog->names[id].parent);
         depth++)
        add_to_line(builder, line_for(builder, row, id), leaf, false);
}

/* A region that makes no GL call has no row, and gets its line here. So do those around it, which
 * may not have ended. */
static void add_wall_times(struct builder *builder)
{
    const struct fips_source *source = builder->source;
    FIPS_EACH_CPU_SUM (sum, &source->totals->cpu, fips_source_segments(source), FIPS_CPU_REGION) {
        struct fips_line *line = line_for(builder, builder->catalog->rows, sum->cell.id);
        if (line) {
            line->wall_ms += (double)sum->cell.ns / builder->frames / 1e6;
            line->has_wall = builder->summary->has_key = true;
        }
        uint32_t id = sum->cell.id;
        for (int depth = 0;
             depth < FIPS_MAX_GROUP_DEPTH && (id = builder->catalog->names[id].parent); depth++)
            line_for(builder, builder->catalog->rows, id);
    }
}

/* A pass without a label is known by the shader that has the largest part of its time. */
static void find_main_shaders(struct builder *builder, const struct fips_leaf *leaves, size_t count)
{
    const struct fips_catalog *catalog = builder->catalog;
    const double least_main_share = 0.2;
    struct fips_map sums = {0}; /* pass and shader -> ms per frame; and pass -> the largest */
    for (const struct fips_leaf *leaf = leaves; leaves && leaf < leaves + count; leaf++) {
        const struct fips_row *row = leaf->row;
        const struct fips_name *pass = &catalog->names[row->pass],
                               *shader = &catalog->names[row->shader];
        if (pass->kind != FIPS_NAME_PASS || !pass->number || pass->label ||
            !*fips_shader_words(catalog, shader))
            continue;
        struct fips_line *line = line_for(builder, row, row->pass);
        double *ms = fips_map_object(
            &sums, fips_hash_word(fips_shader_identity(catalog, row), row->pass), sizeof *ms);
        double *most_ms = fips_map_object(&sums, row->pass, sizeof *most_ms);
        if (!line || !ms || !most_ms || (*ms += leaf->gpu_ns / builder->frames / 1e6) <= *most_ms)
            continue;
        *most_ms = *ms;
        if (*ms > least_main_share * line->gpu_ms)
            line->main_shader = shader;
    }
    fips_map_clear(&sums, free);
}

void fips_line_label(const struct fips_line *line, struct fips_text *text)
{
    const struct fips_name *name = line->name;
    if (!name)
        return;
    const char *label = fips_shader_words(line->catalog, name);
    const char *detail = fips_catalog_string(line->catalog, name->detail);
    if (name->kind == FIPS_NAME_DRAW) {
        label = fips_draw_label(line->catalog, name);
        fips_text_format(text, "%s%s", *label ? "  " : "", label);
    } else if (name->kind == FIPS_NAME_GROUP || name->kind == FIPS_NAME_PASS) {
        if (*label && name->kind == FIPS_NAME_PASS)
            fips_text_format(text, "  %s", label);
        if (line->main_shader)
            fips_text_format(text, "  %.*s",
                             (int)fips_shader_brief_length(line->catalog, line->main_shader),
                             fips_shader_words(line->catalog, line->main_shader));
        if (*detail)
            fips_text_format(text, "  (%s)", detail);
    } else if (*label) {
        fips_text_format(text, "  %s", label);
    } else if (name->hash) {
        fips_text_format(text, "  %08" PRIx32, name->hash);
    } else if (name->kind == FIPS_NAME_PROGRAM && !name->number) {
        fips_text_add(text, "  (fixed function)");
    }
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

int fips_line_compare(const void *left, const void *right)
{
    const struct fips_line *a = left, *b = right;
    int order = compare(b->gpu_ms, a->gpu_ms);
    order = order ? order : b->has_gpu - a->has_gpu;
    order = order ? order : compare(b->cpu_ms, a->cpu_ms);
    order = order ? order : compare(b->wall_ms, a->wall_ms);
    order = order ? order : compare(a->depth, b->depth);
    return order ? order : strcmp(a->title, b->title);
}

/* Copies the sorted lines of `parent`'s children to `tree`, each followed by its own. */
static size_t place_children(const struct fips_summary *summary, const struct fips_line *parent,
                             struct fips_line *tree, size_t placed)
{
    for (const struct fips_line *line = summary->lines; line < summary->lines + summary->line_count;
         line++) {
        const struct fips_name *outer =
            line->name && line->name->parent ? &line->catalog->names[line->name->parent] : NULL;
        if (outer != (parent ? parent->name : NULL))
            continue;
        struct fips_line *copy = &tree[placed++];
        *copy = *line;
        copy->depth = parent ? parent->depth + 1 : 0;
        if (line->name && copy->depth < FIPS_MAX_GROUP_DEPTH)
            placed = place_children(summary, copy, tree, placed);
    }
    return placed;
}

static void arrange_as_tree(struct fips_summary *summary)
{
    struct fips_line *tree = malloc((summary->line_count + 1) * sizeof *tree);
    /* Only a damaged capture nests deeper than the library does; its groups stay a flat list. */
    if (tree && summary->lines && place_children(summary, NULL, tree, 0) == summary->line_count)
        memcpy(summary->lines, tree, summary->line_count * sizeof *tree);
    free(tree);
}

/* A share errs by its own line and by all the others. Timed in the same frames, one is low where
 * the others are high, so the two errors are added outright. */
static void find_share(struct fips_line *line, const struct fips_summary *summary,
                       double all_variance)
{
    static const double normal_95 = 1.96, wide_points = 10, negligible_percent = 1;
    static const double tail_factor =
        1.5; /* a sample misses rare, expensive calls more often than not */
    if (summary->gpu_ms <= 0)
        return;
    double share = line->gpu_ms / summary->gpu_ms;
    double own_ms = __builtin_sqrt(line->variance),
           others_ms = __builtin_sqrt(FIPS_MAX(all_variance - line->variance, 0));
    double error = normal_95 * ((1 - share) * own_ms + share * others_ms) / summary->gpu_ms;
    double unseen = line->unseen_ms / summary->gpu_ms;
    line->percent = 100 * line->gpu_ms / summary->gpu_ms;
    line->percent_low = FIPS_MAX(line->percent - 100 * error, 0);
    line->percent_high = FIPS_MAX(
        FIPS_MIN(line->percent + 100 * (tail_factor * error + unseen), 100), line->percent);
    line->few_frames =
        line->has_gpu && line->percent_high - line->percent_low >
                             FIPS_MIN(wide_points, FIPS_MAX(line->percent, 2 * negligible_percent));
}

bool fips_lines_build(struct fips_summary *summary, const struct fips_source *sources,
                      size_t source_count, const struct fips_view *view)
{
    struct builder builder = {
        .summary = summary, .view = view, .frames = (double)FIPS_MAX(summary->sums.frames, 1)};
    fips_counter_columns_find(summary, sources, source_count);
    for (const struct fips_source *source = sources; source < sources + source_count; source++) {
        size_t count, first_line = summary->line_count;
        double unattributed_ns;
        struct fips_leaf *leaves = fips_leaves_build(
            source, fips_key_traits[view->by] & FIPS_KEY_SPLITS, &count, &unattributed_ns);
        summary->unattributed_ms += unattributed_ns / builder.frames / 1e6;
        FIPS_EACH_SEGMENT (index, fips_source_segments(source))
            for (int level = 1; level < FIPS_LEVELS; level++)
                summary->has_whole_gpu |= source->totals->strata.levels[index][level].frames > 0;
        builder.catalog = source->catalog;
        builder.source = source;
        builder.slots = fips_counter_columns_locate(summary, source);
        builder.failed |= !leaves;
        for (size_t i = 0; leaves && i < count; i++)
            add_leaf(&builder, &leaves[i]);
        if (view->by == FIPS_BY_GROUP)
            add_wall_times(&builder);
        if (view->by == FIPS_BY_PASS)
            find_main_shaders(&builder, leaves, count);
        if (leaves && !(fips_key_traits[view->by] & FIPS_KEY_SPLITS))
            fips_line_places_find(summary, source, leaves, count, first_line);
        fips_map_clear(&builder.indices, NULL);
        free(leaves);
    }
    summary->gpu_ms += summary->unattributed_ms;
    summary->has_gpu |= summary->unattributed_ms > 0;
    for (size_t i = 0; i < summary->line_count; i++) {
        struct fips_line *line = &summary->lines[i];
        find_share(line, summary, builder.variance);
        fips_line_finish_counters(summary, line);
    }
    if (summary->lines)
        qsort(summary->lines, summary->line_count, sizeof *summary->lines, fips_line_compare);
    if (fips_key_traits[view->by] & FIPS_KEY_NESTS)
        arrange_as_tree(summary);
    return !builder.failed;
}
