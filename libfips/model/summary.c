#include "model/summary.h"

#include <stdlib.h>

#include "model/diagnosis.h"
#include "model/lines.h"

static void add_sums(struct fips_frame_totals *sum, const struct fips_frame_totals *more)
{
    if (!sum->frames) {
        sum->first_number = more->first_number;
        sum->last_number = more->last_number;
    }
    sum->frames += more->frames;
    sum->timed_frames += more->timed_frames;
    sum->duration_ns += more->duration_ns;
    sum->cost_ns += more->cost_ns;
    sum->dropped_spans += more->dropped_spans;
    sum->merged_programs += more->merged_programs;
    sum->merged_details += more->merged_details;
    for (int i = 0; i < FIPS_MEMORY_CLASS_COUNT; i++) {
        sum->memory.live[i] += more->memory.live[i];
        sum->memory.peak[i] += more->memory.peak[i];
    }
    for (int i = 0; i < FIPS_END_COUNT; i++)
        sum->ends[i] += more->ends[i];
    for (int i = 0; i < FIPS_METHOD_COUNT; i++)
        sum->methods[i] += more->methods[i];
    fips_counters_add(&sum->counters, &more->counters);
}

static int commonest(const uint64_t *counts, int size)
{
    int best = 0;
    for (int i = 1; i < size; i++)
        if (counts[i] && counts[i] >= counts[best])
            best = i;
    return best;
}

static bool summarise_frame_times(struct fips_summary *summary, const struct fips_source *sources,
                                  size_t source_count)
{
    struct fips_histogram *times = calloc(1, sizeof *times);
    if (!times)
        return false;
    uint64_t slowed = 0;
    for (size_t i = 0; i < source_count; i++) {
        fips_histogram_merge(times, &sources[i].totals->undisturbed.times);
        slowed += sources[i].totals->slowed.times.count;
    }
    /* Frames that chance left alone are a fair sample, if there are a few. Where all were timed,
     * the undisturbed ones are merely the cheap ones. */
    bool sampled = summary->sums.timed_frames * 10 < summary->sums.frames * 9;
    summary->frames_slowed = slowed > 3 * times->count && !(sampled && times->count >= 5);
    for (size_t i = 0; i < source_count && summary->frames_slowed; i++)
        fips_histogram_merge(times, &sources[i].totals->slowed.times);
    for (size_t i = 0, only_startup = !times->count; i < source_count && only_startup; i++)
        if (sources[i].totals->sums.frames)
            fips_histogram_add(times, sources[i].totals->sums.startup_ns);

    summary->frame_ms.mean = (double)times->sum_ns / (double)FIPS_MAX(times->count, 1) / 1e6;
    summary->frame_ms.p50 = fips_histogram_percentile(times, 0.5) / 1e6;
    summary->frame_ms.p90 = fips_histogram_percentile(times, 0.9) / 1e6;
    summary->frame_ms.p99 = fips_histogram_percentile(times, 0.99) / 1e6;
    summary->frame_ms.max = (double)times->max_ns / 1e6;
    summary->frame_ms.worst_1_percent = fips_histogram_tail_mean(times, 0.01) / 1e6;
    summary->frame_ms.worst_01_percent = fips_histogram_tail_mean(times, 0.001) / 1e6;
    free(times);
    return true;
}

bool fips_summary_init(struct fips_summary *summary, const struct fips_source *sources,
                       size_t source_count, const struct fips_view *view)
{
    *summary = (struct fips_summary){.renderer = "", .by = view->by};
    uint64_t most_frames = 0;
    for (size_t i = 0; i < source_count; i++) {
        const struct fips_catalog *catalog = sources[i].catalog;
        add_sums(&summary->sums, &sources[i].totals->sums);
        if (sources[i].totals->sums.frames >= most_frames) {
            most_frames = sources[i].totals->sums.frames;
            summary->renderer = fips_catalog_string(catalog, catalog->renderer);
        }
    }
    const struct fips_frame_totals *sums = &summary->sums;
    summary->method = 1 + commonest(sums->methods + 1, FIPS_METHOD_COUNT - 1);
    if (!sums->methods[summary->method])
        summary->method = FIPS_METHOD_AUTO;
    summary->frame_end = commonest(sums->ends, FIPS_END_COUNT);
    uint64_t bare_ns = fips_minus_or_zero(sums->duration_ns, sums->cost_ns);
    summary->cost_percent = bare_ns ? 100.0 * (double)sums->cost_ns / (double)bare_ns : 0;
    if (!summarise_frame_times(summary, sources, source_count) ||
        !fips_lines_build(summary, sources, source_count, view))
        return false;
    fips_diagnose(summary, sources, source_count);
    return true;
}

void fips_summary_free(struct fips_summary *summary)
{
    for (size_t i = 0; i < summary->line_count; i++) {
        free(summary->lines[i].title);
        free(summary->lines[i].counters);
    }
    free(summary->lines);
}
