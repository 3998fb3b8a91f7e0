#include "diff/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdict.h"
#include "analysis/verdict_words.h"
#include "cli.h"
#include "diff/code.h"
#include "diff/statistics.h"

enum {
    LEAST_TIMED_BLOCKS = 6,
    MAX_FUNCTION_SERIES = 500
};

/* Cuts the frames into blocks as they are read. A block is a segment of each process's totals. */
struct cutter {
    struct fips_map totals; /* process -> struct fips_totals */
    uint64_t least_frames, least_timed_frames;
    uint64_t frames, timed_frames; /* of the open block */
    unsigned block;
    struct fips_rate timed; /* the timed frames, and their whole GPU time */
};

static void free_totals(void *totals)
{
    if (totals)
        fips_pages_destroy(totals, sizeof(struct fips_totals));
}

static void add_frame(void *data, const struct process *process, const struct fips_frame *frame,
                      const struct fips_hitch *hitch)
{
    struct cutter *cutter = data;
    struct fips_totals *totals = (void *)fips_map_get(&cutter->totals, process->index);
    if (!totals) {
        totals = must(fips_pages_create(sizeof *totals));
        must_succeed(fips_map_put(&cutter->totals, process->index, (uintptr_t)totals));
    }
    if (cutter->frames >= cutter->least_frames &&
        cutter->timed_frames >= cutter->least_timed_frames && cutter->block + 1 < MAX_BLOCKS) {
        cutter->block++;
        cutter->frames = cutter->timed_frames = 0;
    }
    cutter->frames++;
    cutter->timed_frames += frame->timed;
    cutter->timed.calls += frame->timed && frame->has_gpu_time;
    cutter->timed.ns += frame->timed ? (double)frame->gpu_ns : 0;
    fips_totals_add(totals, cutter->block, &process->run.catalog, frame);
}

static void read_totals(const struct fips_summary *summary, double ms[TOTAL_COUNT])
{
    ms[TOTAL_GPU] = summary->gpu_ms;
    ms[TOTAL_UNATTRIBUTED] = summary->unattributed_ms;
    ms[TOTAL_FRAME] = summary->frame_ms.mean;
    struct fips_loads loads = fips_loads_of(summary);
    ms[TOTAL_BUSY] = fmax(summary->busy_ms, fips_busiest_other_thread_ms(summary, &loads));
    memcpy(ms + TOTAL_ACCOUNT, summary->account_ms, sizeof summary->account_ms);
    ms[TOTAL_P50] = summary->frame_ms.p50;
    ms[TOTAL_P99] = summary->frame_ms.p99;
    ms[TOTAL_SLOWEST] = summary->frame_ms.worst_1_percent;
}

/* `indices` maps an identity's key to 1 + the index of its series. */
static void take_rows(struct samples *samples, const struct fips_summary *summary,
                      const struct cutter *cutter, const struct fips_map *codes,
                      struct fips_map *indices)
{
    /* Frames of a size that was never timed may be any row's doing. But a driver also moves time
     * between neighbouring frames, so only what the timed frames lack in all can be unseen. */
    double most_unseen_ms =
        cutter->timed.calls > 0
            ? summary->unattributed_ms +
                  fabs(summary->whole_gpu_ms - cutter->timed.ns / cutter->timed.calls / 1e6)
            : INFINITY;

    samples->series = must(calloc(summary->line_count + 1, sizeof *samples->series));
    for (const struct fips_line *line = summary->lines; line < summary->lines + summary->line_count;
         line++) {
        if (!line->on_gpu)
            continue;
        struct identity identity = identity_of(line, summary->by, codes);
        size_t index = fips_map_get(indices, identity.key);
        if (index) {
            identity_free(&identity);
        } else {
            samples->series[samples->series_count].identity = identity;
            must_succeed(fips_map_put(indices, identity.key, index = ++samples->series_count));
        }
        struct series *series = &samples->series[index - 1];
        series->calls += line->calls;
        series->is_timed |= line->has_gpu && line->timed_frames;
        series->has_children |= line->self_calls < line->calls;
        series->gpu.ms += line->gpu_ms;
        series->model_variance += line->variance;
        /* An interval reaches about three standard deviations, and so all of the unseen time. */
        series->gpu.variance += pow(fmin(line->unseen_ms, most_unseen_ms) / 3, 2);
    }
}

static struct function_series *find_function(const struct samples *samples,
                                             const struct fips_cpu_line *line, uint64_t *key)
{
    const char *module =
        fips_catalog_string(line->catalog, line->catalog->functions[line->function].module);
    /* The program itself may have been built under another name. */
    *key = identity_key(FIPS_OP_COUNT,
                        strstr(module, ".so") ? identity_key(FIPS_OP_COUNT, 0, module) : 0,
                        line->name);
    for (size_t i = 0; i < samples->function_count; i++)
        if (samples->functions[i].key == *key)
            return &samples->functions[i];
    return NULL;
}

static void take_functions(struct samples *samples, const struct fips_summary *summary)
{
    samples->functions = must(calloc(MAX_FUNCTION_SERIES, sizeof *samples->functions));
    for (size_t i = 0; i < summary->functions.count && summary->functions.all[i].samples > 0; i++) {
        const struct fips_cpu_line *line = &summary->functions.all[i];
        uint64_t key;
        struct function_series *series = find_function(samples, line, &key);
        if (!series && samples->function_count == MAX_FUNCTION_SERIES)
            continue;
        if (!series)
            *(series = &samples->functions[samples->function_count++]) =
                (struct function_series){key, printable(line->name)};
        samples->sample_ms = line->cpu_ms / line->samples;
        series->cpu.ms += line->cpu_ms;
        series->samples += line->samples;
    }
}

static void take_whole(struct samples *samples, const struct fips_summary *summary)
{
    struct fips_text text = {0};
    if (summary->hitch_count)
        fips_hitch_describe(&summary->hitches->worst, summary->hitches->catalog, &text);
    samples->worst_hitch = must(strdup(fips_text_string(&text)));
    fips_text_clear(&text);
    fips_verdict_describe(summary, &text);
    samples->verdict = must(strdup(fips_text_string(&text)));
    fips_text_free(&text);
    for (size_t i = 0; i < summary->hitch_count; i++)
        samples->hitches += summary->hitches[i].worst.repeats;
    samples->renderer = must(strdup(summary->renderer));
    samples->method = summary->method;
    samples->limit = summary->limit;
    samples->pacing = summary->pacing;
    struct fips_loads loads = fips_loads_of(summary);
    samples->has_spinning_thread = fips_has_spinning_thread(summary, &loads);
    samples->sums = summary->sums;
    samples->has_account = summary->has_account;
    samples->has_whole_gpu = summary->has_whole_gpu;
    samples->has_key = summary->has_key;
    double ms[TOTAL_COUNT];
    read_totals(summary, ms);
    for (int total = 0; total < TOTAL_COUNT; total++)
        samples->totals[total].ms = ms[total];
}

static void take_block(struct samples *samples, const struct fips_summary *summary,
                       const struct fips_map *indices)
{
    double ms[TOTAL_COUNT];
    read_totals(summary, ms);
    for (int total = 0; total < TOTAL_P50; total++)
        samples->totals[total].deviations[samples->block_count] = ms[total];
    for (size_t i = 0; i < summary->functions.count && summary->functions.all[i].samples > 0; i++) {
        uint64_t key;
        struct function_series *series = find_function(samples, &summary->functions.all[i], &key);
        if (series)
            series->cpu.deviations[samples->block_count] += summary->functions.all[i].cpu_ms;
    }
    for (size_t i = 0; i < summary->line_count; i++) {
        struct identity identity = identity_of(&summary->lines[i], summary->by, NULL);
        size_t index = fips_map_get(indices, identity.key);
        identity_free(&identity);
        if (!index)
            continue;
        struct series *series = &samples->series[index - 1];
        series->gpu.deviations[samples->block_count] += summary->lines[i].gpu_ms;
        if (summary->lines[i].timed_frames)
            series->timed_blocks |= 1U << samples->block_count;
    }
}

/* One block is too short to have percentiles, so its deviation is inferred from what leaving it
 * out does to them: the jackknife. */
static void take_percentiles(struct samples *samples, const struct fips_source *sources,
                             size_t count, unsigned block)
{
    struct fips_histogram *rest = must(calloc(1, sizeof *rest));
    for (const struct fips_source *source = sources; source < sources + count; source++)
        FIPS_EACH_SEGMENT (index, source->totals->used_segments & ~(UINT64_C(1) << block))
            fips_histogram_merge(rest, &source->totals->segments[index].times.all);
    const double ns[] = {fips_histogram_percentile(rest, 0.5),
                         fips_histogram_percentile(rest, 0.99),
                         fips_histogram_tail_mean(rest, 0.01)};
    /* In logarithms, so that a figure which rests on one frame is as uncertain as it is large. */
    for (int total = TOTAL_P50; total < TOTAL_COUNT; total++) {
        double ms = samples->totals[total].ms;
        samples->totals[total].deviations[samples->block_count] =
            ms * log(ms * 1e6 / ns[total - TOTAL_P50]) *
            (1 / samples->weights[samples->block_count] - 1);
    }
    free(rest);
}

static void finish_timings(struct samples *samples)
{
    const double *weights = samples->weights;
    size_t count = samples->block_count;
    for (int total = 0; total < TOTAL_COUNT; total++) {
        struct timing *timing = &samples->totals[total];
        timing->stalls_ms =
            total < TOTAL_P50 ? clip_outliers(timing->deviations, weights, count) : 0;
        centre_values(timing->deviations, weights, count);
    }
    for (size_t i = 0; i < samples->function_count; i++)
        centre_values(samples->functions[i].cpu.deviations, weights, count);
    for (struct series *it = samples->series; it < samples->series + samples->series_count; it++) {
        it->gpu.stalls_ms = clip_outliers(it->gpu.deviations, weights, count);
        centre_values(it->gpu.deviations, weights, count);
        /* A block in which the row was not timed has only an estimate, which hides its scatter. */
        for (size_t i = 0; i < count; i++)
            it->gpu.variance += it->timed_blocks >> i & 1 ? 0 : weights[i] * it->model_variance;
        if (!samples->has_whole_gpu && !it->has_children)
            samples->totals[TOTAL_GPU].variance += it->gpu.variance;
    }
}

static void take_blocks(struct samples *samples, struct fips_source *sources, size_t count,
                        const struct fips_view *view, const struct fips_map *indices)
{

    for (unsigned block = 0; block < MAX_BLOCKS; block++) {
        struct fips_summary summary;
        for (size_t i = 0; i < count; i++)
            sources[i].segments = UINT64_C(1) << block;
        must_succeed(fips_summary_init(&summary, sources, count, view));
        if (summary.sums.frames) {
            samples->weights[samples->block_count] =
                (double)summary.sums.frames / (double)samples->sums.frames;
            take_block(samples, &summary, indices);
            take_percentiles(samples, sources, count, block);
            samples->block_count++;
        }
        fips_summary_free(&summary);
    }
}

static void summarise(struct samples *samples, const struct capture *capture,
                      const struct cutter *cutter, const struct fips_view *view)
{
    size_t count;
    struct fips_source *sources = capture_sources(capture, &count);
    struct fips_map indices = {0}, codes = {0};
    struct fips_summary summary;
    must_succeed(fips_summary_init(&summary, sources, count, view));
    take_whole(samples, &summary);
    take_functions(samples, &summary);
    code_hash_sources(&codes, capture);
    take_rows(samples, &summary, cutter, &codes, &indices);
    fips_map_clear(&codes, NULL);
    fips_summary_free(&summary);

    count = 0;
    for (size_t i = 0; i < capture->process_count; i++) {
        const struct process *process = capture->processes[i];
        const struct fips_totals *totals = (void *)fips_map_get(&cutter->totals, process->index);
        if (totals)
            sources[count++] = (struct fips_source){&process->run.catalog, totals};
    }
    take_blocks(samples, sources, count, view, &indices);
    finish_timings(samples);
    fips_map_clear(&indices, NULL);
    free(sources);
}

bool samples_load(struct samples *samples, const struct capture *first,
                  const struct fips_view *view, double target_fps)
{
    const struct selection *selection = &samples->selection;
    /* Each block gets a timed frame, unless that would leave too few blocks. */
    struct cutter cutter = {.least_frames = (selection->frame_count + MAX_BLOCKS - 1) / MAX_BLOCKS,
                            .least_timed_frames = selection->timed_frames >= LEAST_TIMED_BLOCKS};
    struct capture_options options = selection->frames;
    options.quiet = true;
    options.target_fps = target_fps;
    options.on_frame = add_frame;
    options.data = &cutter;
    struct capture capture;
    bool loaded = capture_reload(&capture, first, &options);
    if (loaded) {
        summarise(samples, &capture, &cutter, view);
        capture_free(&capture);
    }
    fips_map_clear(&cutter.totals, free_totals);
    return loaded;
}

void samples_free(struct samples *samples)
{
    for (size_t i = 0; i < samples->series_count; i++)
        identity_free(&samples->series[i].identity);
    free(samples->series);
    for (size_t i = 0; i < samples->function_count; i++)
        free(samples->functions[i].name);
    free(samples->functions);
    free(samples->renderer);
    free(samples->verdict);
    free(samples->worst_hitch);
}
