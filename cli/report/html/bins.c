#include "report/html/bins.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cpu_lines.h"
#include "analysis/leaves.h"
#include "analysis/verdict.h"
#include "cli.h"
#include "report/html/stacks.h"
#include "report/html/verdicts.h"

enum {
    MAX_BINS = 360,          /* besides those that scenes and hitches cut off */
    MAX_HITCH_BINS = 120,    /* for hitches that are not listed, being like a worse one */
    MAX_LISTED_FRAMES = 128, /* in a bin; a longer one has only a histogram */
    MAX_CELLS = 60000        /* rows times bins, which sets the size of the page */
};

struct binner {
    const struct process *process;
    const struct fips_source *source;
    struct fips_summary summary;
    struct fips_estimate estimate;
    struct fips_leaf *leaves;   /* by row */
    struct fips_totals *totals; /* of the open bin */
    unsigned segment;           /* likewise */
    struct {
        double usual_ns;
        uint64_t frames_per_bin;
    } plans[FIPS_MAX_SEGMENTS];
    json_t *bins;
    json_t *frame_ns, *gpu_ns; /* of each of the open bin's first frames */
    unsigned hitch_bins;
    bool ends_with_hitch;
    struct verdicts verdicts;
    struct timeline *timeline;
};

/* Most are whole, and shorter as integers. */
static json_t *number(double value)
{
    bool is_whole = value >= 0 && value < 0x1p53 && value == (double)(json_int_t)value;
    return is_whole ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *measured(bool is_measured, double value)
{
    return is_measured ? json_real(value) : json_null();
}

static json_t *describe_leaves(const struct fips_catalog *catalog, const struct fips_leaf *leaves,
                               size_t count)
{
    json_t *rows = json_array();
    for (const struct fips_leaf *leaf = leaves; leaf < leaves + count; leaf++)
        if (leaf->row)
            json_array_append_new(
                rows,
                json_pack("[i o o o o o o]", (int)(leaf->row - catalog->rows), number(leaf->calls),
                          leaf->has_gpu ? number(leaf->gpu_ns) : json_null(),
                          leaf->has_cpu ? number(leaf->cpu_ns) : json_null(),
                          number(leaf->timed_calls), number(round(sqrt(leaf->variance))),
                          number(round(leaf->unseen_ns))));
    return rows;
}

json_t *bins_describe_rows(const struct fips_source *source, bool by_site)
{
    size_t count;
    struct fips_leaf *leaves = must(fips_leaves_build(source, by_site, &count, NULL));
    json_t *rows = describe_leaves(source->catalog, leaves, count);
    free(leaves);
    return rows;
}

static json_t *describe_bin_rows(struct binner *binner, bool by_site, double *gpu_ns)
{
    size_t count = binner->source->catalog->last_row + 1;
    memset(binner->leaves, 0, count * sizeof *binner->leaves);
    *gpu_ns = 0;
    must_succeed(fips_leaves_add(&binner->estimate, &binner->totals->strata, 0, binner->segment,
                                 by_site, binner->leaves, gpu_ns));
    return describe_leaves(binner->source->catalog, binner->leaves, count);
}

static json_t *describe_integers(const uint64_t *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, number((double)values[i]));
    return array;
}

static json_t *describe_counters(const struct fips_frame_totals *sums)
{
    json_t *counters = json_object();
    for (int i = 0; i < FIPS_COUNTER_COUNT; i++)
        if (sums->counters.all[i])
            json_object_set_new(counters, fips_counter_words[i],
                                json_real((double)sums->counters.all[i]));
    return counters;
}

static struct fips_row_sums sum_work(const struct binner *binner)
{
    struct fips_row_sums work = {0};
    const struct fips_leaf *end = binner->leaves + binner->source->catalog->last_row + 1;
    for (const struct fips_leaf *leaf = binner->leaves; leaf < end; leaf++) {
        work.gpu_ns += leaf->gpu_ns;
        work.first_use_ns += leaf->first_use_ns;
        work.draws_cpu_ns += leaf->row && leaf->row->op == FIPS_OP_SHADER ? leaf->cpu_ns : 0;
    }
    return work;
}

/* Each frame's time and GPU time; or for many frames, the times and how many frames had each. */
static void add_times(struct binner *binner, json_t *bin)
{
    const struct fips_frame_totals *sums = &binner->totals->sums;
    const struct fips_histogram *all = &binner->totals->segments->times.all;
    bool are_listed =
        json_array_size(binner->frame_ns) == sums->last_number + 1 - sums->first_number;
    if (!are_listed) {
        json_array_clear(binner->frame_ns);
        json_array_clear(binner->gpu_ns);
    }
    json_t *second = binner->gpu_ns;
    for (size_t i = 0; !are_listed && i < FIPS_HISTOGRAM_BUCKETS; i++) {
        uint64_t count = all->buckets[i].count;
        if (count) {
            json_array_append_new(binner->frame_ns,
                                  number(round((double)all->buckets[i].sum_ns / (double)count)));
            json_array_append_new(second, number((double)count));
        }
    }
    json_object_set_new(bin, "times", binner->frame_ns);
    json_object_set_new(bin, are_listed ? "gpus" : "counts", second);
    binner->frame_ns = json_array();
    binner->gpu_ns = json_array();
}

static void close_bin(struct binner *binner)
{
    const struct fips_frame_totals *sums = &binner->totals->sums;
    const struct fips_histogram *times = &binner->totals->segments->times.all;
    double gpu_ns;
    json_t *rows = describe_bin_rows(binner, false, &gpu_ns);
    struct fips_row_sums work = sum_work(binner);
    json_t *sites = describe_bin_rows(binner, true, &gpu_ns);
    if (json_equal(rows, sites))
        json_array_clear(sites);
    json_t *bin = json_pack("{sf sf sf sf so so sf so so so}", "first", (double)sums->first_number,
                            "last", (double)sums->last_number, "frames", (double)sums->frames,
                            "timed", (double)sums->timed_frames, "mean_ms",
                            measured(times->count, (double)(times->sum_ns + sums->steady_cost_ns) /
                                                       (double)FIPS_MAX(times->count, 1) / 1e6),
                            "max_ms", measured(times->count, (double)times->max_ns / 1e6), "memory",
                            (double)sums->memory.live[FIPS_MEMORY_TOTAL], "counters",
                            describe_counters(sums), "rows", rows, "sites", sites);
    json_object_update_new(
        bin,
        json_pack("{so so so so so so so}", "steady", number((double)times->count), "cost",
                  number((double)(int64_t)sums->steady_cost_ns), "width",
                  number((double)sums->frames * binner->plans[binner->segment].usual_ns), "gpu",
                  binner->process->run.totals.sums.gpu_frames ? number(gpu_ns) : json_null(),
                  "account",
                  !binner->source->catalog->has_guessed_accounts
                      ? describe_integers(sums->account, FIPS_PART_COUNT)
                      : json_null(),
                  "live", describe_integers(sums->memory.live, FIPS_MEMORY_CLASS_COUNT), "peak",
                  describe_integers(sums->memory.peak, FIPS_MEMORY_CLASS_COUNT)));
    json_object_set_new(bin, "samples",
                        stacks_describe_bin(binner->source->catalog, &binner->totals->cpu));
    const struct fips_listed_thread *render = fips_loads_of(&binner->summary).render;
    struct fips_sampled_split split = {0};
    if (render)
        split = fips_sampled_split_of(&(struct fips_source){render->catalog, binner->totals},
                                      render->id);
    json_object_set_new(
        bin, "split",
        describe_integers((uint64_t[]){split.program_ns, split.driver_ns, split.samples}, 3));
    work.split = split;
    verdicts_add_bin(&binner->verdicts, binner->totals, work);
    add_times(binner, bin);
    json_array_append_new(binner->bins, bin);
    fips_strata_restart(&binner->totals->strata, 0, 0);
    fips_totals_restart(binner->totals);
}

/* The latest segment that begins at or before the frame; else the first. */
static unsigned segment_of(const struct fips_source *source, uint64_t number)
{
    const struct fips_segment *all = source->totals->segments, *found = NULL;
    FIPS_EACH_SEGMENT (index, fips_source_segments(source))
        if (all[index].sums.frames && all[index].sums.first_number <= number &&
            (!found || all[index].sums.first_number > found->sums.first_number))
            found = &all[index];
    return found ? (unsigned)(found - all)
                 : (unsigned)__builtin_ctzll(fips_source_segments(source));
}

/* A listed hitch has a bin to itself. So do the frames whose GPU work it may have waited for. */
static bool borders_on_hitch(const struct fips_summary *summary, uint64_t number)
{
    for (size_t i = 0; i < summary->hitch_count; i++) {
        const struct fips_hitch *hitch = &summary->hitches[i].worst;
        uint64_t lag = hitch->use == FIPS_USE_GPU ? FIPS_GPU_LAG_FRAMES - 1 : 0;
        if (number + lag >= hitch->frame && number <= hitch->frame + 1)
            return true;
    }
    return false;
}

static void add_frame(void *data, const struct process *process, const struct fips_frame *frame,
                      const struct fips_hitch *hitch)
{
    struct binner *binner = data;
    if (process->index != binner->process->index)
        return;
    uint64_t frames = binner->totals->sums.frames;
    if (frame->end != FIPS_END_EXIT) {
        unsigned segment = segment_of(binner->source, frame->number);
        bool is_hitch = hitch && binner->hitch_bins++ < MAX_HITCH_BINS;
        if (frames && (is_hitch || binner->ends_with_hitch || segment != binner->segment ||
                       frames >= binner->plans[segment].frames_per_bin ||
                       borders_on_hitch(&binner->summary, frame->number)))
            close_bin(binner);
        binner->segment = segment;
        binner->ends_with_hitch = is_hitch;
        if (json_array_size(binner->frame_ns) < MAX_LISTED_FRAMES) {
            json_array_append_new(binner->frame_ns, frame->number
                                                        ? number((double)fips_frame_bare_ns(frame))
                                                        : json_null());
            json_array_append_new(
                binner->gpu_ns, frame->has_gpu_time ? number((double)frame->gpu_ns) : json_null());
        }
    }
    fips_strata_follow(&binner->totals->strata, &process->run.totals.strata, &process->run.catalog,
                       frame);
    fips_totals_add(binner->totals, 0, &process->run.catalog, frame);
}

static void add_record(void *data, const struct process *process, const char *type,
                       const json_t *record)
{
    struct binner *binner = data;
    if (process->index == binner->process->index)
        timeline_add(binner->timeline, type, record, process_is_loading(process));
}

/* A scene gets bins, and room on the axis, for its time. That is taken from its median frame, so
 * that one long pause cannot crowd out the rest. */
static void plan_bins(struct binner *binner)
{
    const struct fips_segment *all = binner->source->totals->segments;
    uint64_t segments = fips_source_segments(binner->source);
    uint64_t count = FIPS_MIN(MAX_BINS, MAX_CELLS / FIPS_MAX(binner->source->catalog->last_row, 1));
    double total_ns = 0;
    FIPS_EACH_SEGMENT (index, segments) {
        double ns = all[index].sums.frames < FIPS_LEAST_SCENE_FRAMES
                        ? binner->summary.frame_ms.p50 * 1e6
                        : fips_histogram_percentile(&all[index].times.all, 0.5);
        binner->plans[index].usual_ns = (double)(uint64_t)FIPS_MIN(FIPS_MAX(ns, 1), 0x1p62);
        total_ns += binner->plans[index].usual_ns * (double)all[index].sums.frames;
    }
    FIPS_EACH_SEGMENT (index, segments) {
        double frames = total_ns / (double)count / binner->plans[index].usual_ns;
        binner->plans[index].frames_per_bin = (uint64_t)FIPS_MIN(frames + 0.999999, 0x1p62);
    }
}

json_t *bins_build(const struct report *report, const struct process *process, const char *path,
                   struct timeline *timeline)
{
    const struct fips_catalog *catalog = &process->run.catalog;
    struct binner binner = {.process = process,
                            .source = report->sources,
                            .leaves = must(calloc(catalog->last_row + 1, sizeof *binner.leaves)),
                            .totals = must(fips_pages_create(sizeof *binner.totals)),
                            .segment = segment_of(report->sources, 0),
                            .bins = json_array(),
                            .frame_ns = json_array(),
                            .gpu_ns = json_array(),
                            .timeline = timeline};
    must_succeed(fips_summary_init(&binner.summary, report->sources, 1, &(struct fips_view){0}));
    must_succeed(fips_estimate_init(&binner.estimate, &process->run.totals.strata, catalog));
    plan_bins(&binner);
    bool read = report_replay(
        report, path,
        (struct capture_options){.on_frame = add_frame, .on_record = add_record, .data = &binner});
    if (binner.totals->sums.frames)
        close_bin(&binner);
    fips_summary_free(&binner.summary);
    fips_pages_destroy(binner.totals, sizeof *binner.totals);
    fips_estimate_free(&binner.estimate);
    free(binner.leaves);
    json_decref(binner.frame_ns);
    json_decref(binner.gpu_ns);
    json_t *all = must(json_pack("{so so}", "bins", binner.bins, "verdicts",
                                 verdicts_describe(&binner.verdicts, catalog)));
    if (read)
        return all;
    json_decref(all);
    return NULL;
}
