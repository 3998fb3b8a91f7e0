#include "analysis/summary.h"

#include <stdlib.h>

#include "analysis/cpu_lines.h"
#include "analysis/lines.h"
#include "analysis/scenes.h"
#include "analysis/verdict.h"
#include "records/renderers.h"

/* Processes run side by side, so their memory adds up. */
static void add_source(struct fips_frame_totals *sum, const struct fips_source *source)
{
    struct fips_frame_totals own =
        source->segments ? (struct fips_frame_totals){0} : source->totals->sums;
    FIPS_EACH_SEGMENT (index, source->segments)
        fips_frame_totals_add(&own, &source->totals->segments[index].sums);
    struct fips_memory memory = sum->memory;
    fips_frame_totals_add(sum, &own);
    for (int i = 0; i < FIPS_MEMORY_CLASS_COUNT; i++) {
        sum->memory.live[i] = memory.live[i] + own.memory.live[i];
        sum->memory.peak[i] = memory.peak[i] + own.memory.peak[i];
    }
}

static int commonest(const uint64_t *counts, int size)
{
    int best = 0;
    for (int i = 1; i < size; i++)
        if (counts[i] && counts[i] >= counts[best])
            best = i;
    return best;
}

/* Start-up stands in where there is no other frame. */
static void gather_frame_times(struct fips_summary *summary, struct fips_frame_times *times,
                               const struct fips_source *sources, size_t source_count)
{
    for (size_t i = 0; i < source_count; i++)
        FIPS_EACH_SEGMENT (index, fips_source_segments(&sources[i]))
            fips_frame_times_merge(times, &sources[i].totals->segments[index].times);
    summary->steady_frames = times->all.count;
    for (size_t i = 0; i < source_count && !summary->steady_frames; i++)
        if (sources[i].totals->sums.frames)
            fips_histogram_add(&times->all, sources[i].totals->sums.startup_ns);
}

/* fips's own cost is spread evenly over the frames, so that it makes none of them stand out. */
static void summarise_frame_times(struct fips_summary *summary,
                                  const struct fips_frame_times *all_times)
{
    const struct fips_histogram *times = &all_times->all;
    double frames = (double)FIPS_MAX(times->count, 1),
           cost_ns = (double)(int64_t)summary->sums.steady_cost_ns / frames;
    summary->frame_ms.mean = ((double)times->sum_ns / frames + cost_ns) / 1e6;
    summary->frame_ms.p50 = (fips_histogram_percentile(times, 0.5) + cost_ns) / 1e6;
    summary->frame_ms.p90 = (fips_histogram_percentile(times, 0.9) + cost_ns) / 1e6;
    summary->frame_ms.p99 = (fips_histogram_percentile(times, 0.99) + cost_ns) / 1e6;
    summary->frame_ms.max = ((double)times->max_ns + cost_ns) / 1e6;
    summary->frame_ms.worst_1_percent = (fips_histogram_tail_mean(times, 0.01) + cost_ns) / 1e6;
    summary->frame_ms.worst_01_percent = (fips_histogram_tail_mean(times, 0.001) + cost_ns) / 1e6;
    summary->busy_ms = (double)all_times->busy.sum_ns / frames / 1e6;
}

static void summarise_accounts(struct fips_summary *summary)
{
    const struct fips_frame_totals *sums = &summary->sums;
    summary->has_account &= summary->steady_frames > 0;
    for (int part = 0; summary->has_account && part < FIPS_PART_COUNT; part++)
        summary->account_ms[part] =
            (double)sums->account[part] / (double)summary->steady_frames / 1e6;
    summary->whole_gpu_ms = (double)sums->gpu_ns / (double)FIPS_MAX(sums->gpu_frames, 1) / 1e6;
}

static void list_if_among_busiest(struct fips_summary *summary, struct fips_listed_thread thread)
{
    size_t at = summary->thread_count;
    for (; at > 0 && summary->threads[at - 1].cpu_ms < thread.cpu_ms; at--)
        if (at < FIPS_LISTED_THREADS)
            summary->threads[at] = summary->threads[at - 1];
    if (at < FIPS_LISTED_THREADS)
        summary->threads[at] = thread;
    summary->thread_count = FIPS_MIN(summary->thread_count + 1, FIPS_LISTED_THREADS);
}

/* The render thread is the one that ended most frames. */
static void list_threads(struct fips_summary *summary, const struct fips_source *source)
{
    const struct fips_catalog *catalog = source->catalog;
    struct fips_thread_totals sums[FIPS_MAX_THREADS] = {0}, *render = sums;
    double frames = (double)FIPS_MAX(summary->steady_frames, 1);
    for (uint32_t id = 0; id <= catalog->last_thread; id++) {
        FIPS_EACH_SEGMENT (index, fips_source_segments(source))
            fips_thread_totals_add(&sums[id], source->totals->segments[index].threads[id]);
        sums->frames = 0; /* id 0 stands for no one thread */
        render = sums[id].frames > render->frames ? &sums[id] : render;
    }
    for (uint32_t id = 0; id <= catalog->last_thread; id++) {
        struct fips_listed_thread thread = {
            catalog, id,
            id && render == &sums[id]                          ? FIPS_ROLE_RENDER_THREAD
            : catalog->threads[id].kind == FIPS_THREAD_PROGRAM ? FIPS_ROLE_PROGRAM_THREAD
                                                               : FIPS_ROLE_DRIVER_THREAD,
            (double)sums[id].cpu_us / 1e3 / frames, (double)sums[id].queued_us / 1e3 / frames};
        if (sums[id].cpu_us || thread.role == FIPS_ROLE_RENDER_THREAD)
            list_if_among_busiest(summary, thread);
    }
}

static void list_if_among_worst(struct fips_summary *summary, struct fips_listed_hitch hitch)
{
    size_t at = summary->hitch_count;
    for (; at > 0 && summary->hitches[at - 1].worst.duration_ns < hitch.worst.duration_ns; at--)
        if (at < FIPS_LISTED_HITCHES)
            summary->hitches[at] = summary->hitches[at - 1];
    if (at < FIPS_LISTED_HITCHES)
        summary->hitches[at] = hitch;
    summary->hitch_count = FIPS_MIN(summary->hitch_count + 1, FIPS_LISTED_HITCHES);
}

/* Loading is expected to be uneven. And a frame that was long beside its neighbours is still no
 * hitch if a third of its scene is such, as film on a 60 Hz display is. */
static void list_hitches(struct fips_summary *summary, const struct fips_source *source)
{
    struct fips_scenes scenes;
    struct fips_hitches kinds = {0};
    fips_scenes_find(&scenes, source->totals);
    for (const struct fips_scene *scene = scenes.all; scene < scenes.all + scenes.count; scene++) {
        FIPS_EACH_SEGMENT (index,
                           scene->is_loading ? 0 : scene->segments & fips_source_segments(source)) {
            const struct fips_segment *segment = &source->totals->segments[index];
            double usual_ns = fips_histogram_percentile(&segment->times.all, 2.0 / 3);
            for (size_t i = 0; i < segment->hitches.count; i++) {
                const struct fips_hitch *kind = &segment->hitches.kinds[i];
                if (fips_is_hitch((double)kind->duration_ns - (double)kind->account[FIPS_PART_FIPS],
                                  usual_ns))
                    fips_hitches_add(&kinds, source->catalog, kind);
            }
        }
    }
    for (size_t i = 0; i < kinds.count; i++) {
        kinds.kinds[i].repeats = FIPS_MAX(kinds.kinds[i].repeats, 1);
        list_if_among_worst(summary, (struct fips_listed_hitch){kinds.kinds[i], source->catalog});
    }
}

/* A tiler's passes are timed whole, and then no row tells shaders apart. */
static bool has_whole_passes(const struct fips_catalog *catalog)
{
    if (!fips_renderer_has(fips_catalog_string(catalog, catalog->renderer), FIPS_QUIRK_TILER))
        return false;
    for (const struct fips_row *row = catalog->rows + 1; row <= catalog->rows + catalog->last_row;
         row++)
        if (fips_row_framebuffer(catalog, row))
            return catalog->names[row->shader].kind == FIPS_NAME_MERGED;
    return false;
}

/* Returns the rate to judge against, or 0. */
static double add_sources(struct fips_summary *summary, const struct fips_source *sources,
                          size_t source_count)
{
    double target_fps = 0;
    uint64_t most_frames = 0;
    for (size_t i = 0; i < source_count; i++) {
        const struct fips_catalog *catalog = sources[i].catalog;
        add_source(&summary->sums, &sources[i]);
        summary->is_threaded |= catalog->is_threaded;
        summary->has_account &= !catalog->has_guessed_accounts;
        summary->sampling = summary->sampling ? summary->sampling : catalog->sampling;
        summary->samples += catalog->samples;
        summary->lost_samples += catalog->lost_samples;
        target_fps = FIPS_MAX(target_fps, catalog->target_fps);
        if (sources[i].totals->sums.frames >= most_frames) {
            most_frames = sources[i].totals->sums.frames;
            summary->catalog = catalog;
            summary->renderer = fips_catalog_string(catalog, catalog->renderer);
        }
    }
    const struct fips_frame_totals *sums = &summary->sums;
    summary->method = 1 + commonest(sums->methods + 1, FIPS_METHOD_COUNT - 1);
    if (!sums->methods[summary->method])
        summary->method = FIPS_METHOD_AUTO;
    summary->frame_end = commonest(sums->ends, FIPS_END_COUNT);
    /* The cost leaves out waits for a core, so the time that it is held against does too. */
    uint64_t bare_ns = fips_minus_or_zero(sums->duration_ns,
                                          sums->cost_ns + sums->preempted_ns + sums->stopped_ns);
    summary->cost_percent = bare_ns ? 100.0 * (double)sums->cost_ns / (double)bare_ns : 0;
    return target_fps;
}

bool fips_summary_init(struct fips_summary *summary, const struct fips_source *sources,
                       size_t source_count, const struct fips_view *wanted)
{
    struct fips_view view = *wanted;
    if (view.by >= FIPS_KEY_COUNT)
        view.by = FIPS_BY_OP;
    if (view.by == FIPS_BY_OP && source_count && has_whole_passes(sources->catalog))
        view.by = FIPS_BY_PASS;
    *summary = (struct fips_summary){
        .renderer = "", .has_account = true, .wanted_by = wanted->by, .by = view.by};
    double target_fps = add_sources(summary, sources, source_count);
    for (size_t i = 0; i < source_count; i++)
        list_hitches(summary, &sources[i]);
    struct fips_frame_times *times = calloc(1, sizeof *times);
    if (times) {
        gather_frame_times(summary, times, sources, source_count);
        summarise_frame_times(summary, times);
    }
    bool succeeded = times && fips_lines_build(summary, sources, source_count, &view) &&
                     fips_cpu_lines_build(summary, sources, source_count);
    if (succeeded) {
        summarise_accounts(summary);
        for (size_t i = 0; i < source_count; i++)
            list_threads(summary, &sources[i]);
        if (source_count == 1)
            fips_cpu_times_reconcile(summary, sources);
        fips_verdict_find(summary, times, target_fps);
    }
    free(times);
    return succeeded;
}

void fips_summary_init_verdict(struct fips_summary *summary, const struct fips_source *source,
                               const struct fips_row_sums *work)
{
    const struct fips_frame_times *times = &source->totals->segments->times;
    *summary = (struct fips_summary){.has_account = true, .steady_frames = times->all.count};
    double target_fps = add_sources(summary, source, 1),
           frames_ns = 1e6 * (double)FIPS_MAX(summary->sums.frames, 1);
    summary->gpu_ms = work->gpu_ns / frames_ns;
    summary->first_use_ms = work->first_use_ns / frames_ns;
    summary->draws_cpu_ms = work->draws_cpu_ns / frames_ns;
    summarise_frame_times(summary, times);
    summarise_accounts(summary);
    list_threads(summary, source);
    fips_account_follow_samples(summary, work->split);
    fips_verdict_find(summary, times, target_fps);
}

void fips_summary_free(struct fips_summary *summary)
{
    for (size_t i = 0; i < summary->line_count; i++) {
        free(summary->lines[i].title);
        free(summary->lines[i].counters);
    }
    free(summary->lines);
    for (struct fips_graph *graph; (graph = summary->graphs); free(graph))
        summary->graphs = graph->next;
    free(summary->calls.all);
    free(summary->functions.all);
    free(summary->regions.all);
}
