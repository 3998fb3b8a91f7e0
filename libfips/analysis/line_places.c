#include "analysis/line_places.h"

#include <stdlib.h>

static void gather_work(struct fips_map *work, const struct fips_source *source,
                        const struct fips_leaf *leaves, size_t leaf_count, double frames)
{
    for (const struct fips_leaf *leaf = leaves; leaf < leaves + leaf_count; leaf++) {
        struct fips_step_work *sum =
            leaf->row->pass ? fips_map_object(work, fips_step_work_key(leaf->row), sizeof *sum)
                            : NULL;
        if (sum) {
            sum->row = *leaf->row;
            sum->gpu_ms += leaf->gpu_ns / frames / 1e6;
        }
    }
    const struct fips_strata *strata = &source->totals->strata;
    FIPS_EACH_SEGMENT (index, fips_source_segments(source)) {
        for (uint32_t at = source->totals->segments[index].is_opening ? 0
                                                                      : strata->of_segment[index];
             at; at = strata->all[at].next_of_segment) {
            struct fips_step_work *sum = (void *)fips_map_get(
                work, fips_step_work_key(&source->catalog->rows[strata->all[at].row]));
            if (sum)
                sum->is_steady |= strata->all[at].sums.calls > 0;
        }
    }
}

static struct fips_graph *create_graph(const struct fips_source *source,
                                       const struct fips_leaf *leaves, size_t leaf_count,
                                       double frames)
{
    struct fips_frame_totals sums = {0};
    struct fips_map work = {0};
    FIPS_EACH_SEGMENT (index, fips_source_segments(source))
        fips_frame_totals_add(&sums, &source->totals->segments[index].sums);
    gather_work(&work, source, leaves, leaf_count, frames);
    struct fips_graph *graph =
        fips_graph_create(source->catalog, sums.first_number, sums.last_number, &work);
    fips_map_clear(&work, free);
    return graph;
}

/* A program that draws only to its window is not traced, since there is nothing to find out. */
static void place_lone_window(struct fips_line *lines, const struct fips_line *end)
{
    for (const struct fips_line *line = lines; line < end; line++)
        if (line->name &&
            (line->name->kind != FIPS_NAME_PASS || line->name->number || line->name->hash))
            return;
    for (struct fips_line *line = lines; line < end; line++)
        if (line->name)
            line->place = (struct fips_pass_place){.order = 1, .chain_gpu_ms = line->gpu_ms};
}

void fips_line_places_find(struct fips_summary *summary, const struct fips_source *source,
                           const struct fips_leaf *leaves, size_t leaf_count, size_t first_line)
{
    if (first_line == summary->line_count)
        return;
    const struct fips_catalog *catalog = source->catalog;
    struct fips_line *lines = summary->lines + first_line,
                     *end = summary->lines + summary->line_count;
    struct fips_graph *graph =
        catalog->traces.count
            ? create_graph(source, leaves, leaf_count, (double)FIPS_MAX(summary->sums.frames, 1))
            : NULL;
    if (!graph) {
        if (summary->by == FIPS_BY_PASS)
            place_lone_window(lines, end);
        return;
    }
    graph->next = summary->graphs;
    summary->graphs = graph;
    for (struct fips_line *line = lines; line < end; line++) {
        line->graph = graph;
        if (!line->name)
            continue;
        uint32_t id = (uint32_t)(line->name - catalog->names);
        if (summary->by == FIPS_BY_PASS)
            line->place = fips_graph_place(graph, id);
        if (line->is_compute && line->name->kind != FIPS_NAME_DRAW && summary->by != FIPS_BY_GROUP)
            line->dispatches =
                fips_graph_dispatches(graph, summary->by == FIPS_BY_PASS ? line->name->parent : id);
    }
}
