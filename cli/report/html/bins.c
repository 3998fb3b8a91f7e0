#include "report/html/bins.h"

#include <stdlib.h>

#include "cli.h"
#include "model/leaves.h"
#include "report/moments.h"

enum {
    MAX_BINS = 360,
    MAX_CELLS = 60000 /* rows times bins, which sets the size of the page */
};

struct binner {
    const struct process *whole;
    struct fips_totals *totals; /* of the open bin */
    uint64_t frames_per_bin;
    json_t *bins;
    struct timeline *timeline;
};

static json_t *measured(bool is_measured, double value)
{
    return is_measured ? json_real(value) : json_null();
}

json_t *bins_describe_rows(const struct fips_source *source, bool by_site)
{
    size_t count;
    struct fips_leaf *leaves = must(fips_leaves_build(source, by_site, &count, NULL));
    json_t *rows = json_array();
    for (const struct fips_leaf *leaf = leaves; leaf < leaves + count; leaf++) {
        int id = (int)(leaf->row - source->catalog->rows);
        json_array_append_new(
            rows, json_pack("[i f o o f]", id, leaf->calls, measured(leaf->has_gpu, leaf->gpu_ns),
                            measured(leaf->has_cpu, leaf->cpu_ns), leaf->timed_calls));
    }
    free(leaves);
    return rows;
}

/* [row, calls, GPU ns, CPU ns] for each site, weighted by the untimed frames that they stand for.
 */
static json_t *describe_sites(const struct fips_source *source)
{
    size_t count;
    struct fips_leaf *leaves = must(fips_leaves_build(source, true, &count, NULL));
    json_t *sites = json_array();
    for (const struct fips_leaf *leaf = leaves; leaf < leaves + count; leaf++)
        if (leaf->row->site && leaf->gpu_rate.calls > 0)
            json_array_append_new(
                sites, json_pack("[i f f f]", (int)(leaf->row - source->catalog->rows),
                                 leaf->gpu_rate.calls, leaf->gpu_rate.ns, leaf->cpu_rate.ns));
    free(leaves);
    return sites;
}

static void close_bin(struct binner *binner)
{
    struct fips_totals *totals = binner->totals;
    const struct fips_frame_totals *sums = &totals->sums;
    struct fips_source source = {&binner->whole->run.catalog, totals};
    const struct fips_histogram *times = &totals->segments->times;
    json_t *counters = json_object();
    for (int i = 0; i < FIPS_COUNTER_COUNT; i++)
        if (sums->counters.all[i])
            json_object_set_new(counters, fips_counter_words[i],
                                json_real((double)sums->counters.all[i]));
    json_array_append_new(
        binner->bins,
        json_pack("{sf sf sf sf so so sf so so so}", "first", (double)sums->first_number, "last",
                  (double)sums->last_number, "frames", (double)sums->frames, "timed",
                  (double)sums->timed_frames, "mean_ms",
                  measured(times->count, (double)(times->sum_ns + sums->steady_cost_ns) /
                                             (double)FIPS_MAX(times->count, 1) / 1e6),
                  "max_ms", measured(times->count, (double)times->max_ns / 1e6), "memory",
                  (double)sums->memory.live[FIPS_MEMORY_TOTAL], "counters", counters, "rows",
                  bins_describe_rows(&source, false), "sites", describe_sites(&source)));
    fips_totals_restart(totals);
}

static void add_frame(void *data, const struct process *process, const struct fips_frame *frame)
{
    struct binner *binner = data;
    if (process->index != binner->whole->index)
        return;
    if (process->startup_merges == binner->whole->startup_merges && frame->end != FIPS_END_EXIT &&
        binner->totals->sums.frames >= binner->frames_per_bin)
        close_bin(binner);
    fips_totals_add(binner->totals, &process->run.catalog, frame);
}

static void merge_startup(void *data, const struct process *process, bool keep)
{
    struct binner *binner = data;
    if (process->index == binner->whole->index)
        fips_totals_merge_startup(binner->totals, &process->run.catalog, keep);
}

static void add_record(void *data, const struct process *process, const char *type,
                       const json_t *record)
{
    struct binner *binner = data;
    if (process->index == binner->whole->index)
        timeline_add(binner->timeline, type, record,
                     process->startup_merges < binner->whole->startup_merges);
}

json_t *bins_build(const struct report *report, const struct process *process, const char *path,
                   struct timeline *timeline)
{
    const struct fips_totals *whole = &process->run.totals;
    uint64_t count = FIPS_MIN(MAX_BINS, MAX_CELLS / FIPS_MAX(process->run.catalog.last_row, 1));
    struct binner binner = {.whole = process,
                            .totals = must(fips_pages_create(sizeof *binner.totals)),
                            .frames_per_bin = (whole->sums.frames + count - 1) / count,
                            .bins = json_array(),
                            .timeline = timeline};
    bool read = report_replay(report, path,
                              (struct capture_options){.on_frame = add_frame,
                                                       .on_merge_startup = merge_startup,
                                                       .on_record = add_record,
                                                       .data = &binner});
    if (binner.totals->sums.frames)
        close_bin(&binner);
    fips_pages_destroy(binner.totals, sizeof *binner.totals);
    if (read)
        return binner.bins;
    json_decref(binner.bins);
    return NULL;
}
