/* The caveats under a report. Each fits one line of the table. */
#include <inttypes.h>

#include "analysis/keys.h"
#include "analysis/verdict.h"
#include "records/renderers.h"

static void note_frame_ends(const struct fips_summary *summary, struct fips_text *notes)
{
    static const char *const ends[] = {"exit", "100 ms", "glFlush", "a readback", "glFinish"};
    if (summary->frame_end >= FIPS_END_SWAP || !summary->sums.frames)
        return;
    const char *joint = "no swaps: frames end at ";
    for (int end = FIPS_END_FINISH; end >= 0; end--) {
        if (summary->sums.ends[end]) {
            fips_text_format(notes, "%s%s", joint, ends[end]);
            joint = " or ";
        }
    }
    fips_text_add(notes, "\n");
}

static void note_lines(const struct fips_summary *summary, struct fips_text *notes)
{
    bool rough = false;

    for (size_t i = 0; i < summary->line_count; i++)
        rough |= summary->lines[i].few_frames;
    if (!summary->has_key && fips_keys[summary->by].absence_note)
        fips_text_format(notes, "%s\n", fips_keys[summary->by].absence_note);
    if (rough)
        fips_text_add(notes, "~ marks an uncertain share; run longer, or try --overhead 10\n");
    if (summary->unmeasured_calls > 0) {
        fips_text_figure(notes, 100 * summary->unmeasured_calls / summary->gpu_calls);
        fips_text_add(notes,
                      summary->has_whole_gpu
                          ? "% of GPU calls are of kinds never timed, and are unattributed\n"
                          : "% of GPU calls are of kinds never timed, and not in the GPU total\n");
    }
}

/* Loading can put the GPU time of a short run above its frame time. */
static void note_first_uses(const struct fips_summary *summary, struct fips_text *notes)
{
    double share = summary->gpu_ms > 0 ? summary->first_use_ms / summary->gpu_ms : 0;
    if (share <= 0.1 + 2 / (double)FIPS_MAX(summary->sums.frames, 1))
        return;
    if (fips_keeps_linking(summary))
        fips_text_add(notes, "the rows' times include any compiling in each shader's first draw\n");
    else
        fips_text_format(notes, "first uses are %d%% of the GPU time; run longer or use --start\n",
                         (int)(100 * FIPS_MIN(share, 1) + 0.5));
}

static void note_gpu_time(const struct fips_summary *summary, struct fips_text *notes)
{
    bool is_serial = summary->method == FIPS_METHOD_SERIAL;
    double frame_ms = summary->frame_ms.mean;
    if (summary->steady_frames && summary->gpu_ms > 1.05 * frame_ms)
        fips_text_format(notes, "GPU time exceeds frame time: %s\n",
                         summary->gpu_ms - summary->first_use_ms <= frame_ms
                             ? "it includes first uses, such as loading"
                         : !summary->has_whole_gpu ? "rows were timed apart, but run side by side"
                         : is_serial               ? "the driver's threads work side by side"
                                                   : "contexts or frames overlap on the GPU");
    else if (!is_serial && summary->limit > FIPS_LIMIT_GPU && !summary->pacing.kind &&
             summary->limit != FIPS_LIMIT_DISPLAY && summary->whole_gpu_ms > 0.85 * frame_ms)
        fips_text_add(
            notes, "GPU time is an upper bound: it includes gaps in which the GPU had no work\n");
}

static void note_cost(const struct fips_summary *summary, struct fips_text *notes)
{
    const struct fips_frame_totals *sums = &summary->sums;
    if (!summary->has_account && summary->steady_frames)
        fips_text_add(notes,
                      "frame times include the cost of timing, which this capture does not give\n");
    else if (summary->cost_percent > 10)
        fips_text_add(notes, "frame times include fips's cost, which is spread evenly over them\n");
    /* A software renderer's time is its threads' CPU time, so a far longer wait is theirs too. */
    double starved_ms = summary->method == FIPS_METHOD_SERIAL && summary->has_whole_gpu
                            ? summary->account_ms[FIPS_PART_GPU_WAIT] - 1.25 * summary->whole_gpu_ms
                            : 0;
    double preempted_ms =
        FIPS_MAX((double)sums->preempted_ns / 1e6 / (double)FIPS_MAX(summary->steady_frames, 1),
                 summary->limit_thread.queued_ms);
    if (summary->has_account && FIPS_MAX(preempted_ms, starved_ms) > 0.1 * summary->frame_ms.mean)
        fips_text_add(notes, "the machine is busy: rendering often had to wait for a CPU core\n");
}

static bool functions_matter(const struct fips_summary *summary)
{
    const double large_share = 0.25;
    struct fips_loads loads = fips_loads_of(summary);
    double ms = FIPS_MAX(loads.parts[FIPS_PART_PROGRAM], loads.worker ? loads.worker->cpu_ms : 0);
    bool matters =
        summary->wanted_by == FIPS_BY_FUNCTION || summary->limit == FIPS_LIMIT_PROGRAM ||
        (summary->reason && summary->limit != FIPS_LIMIT_GPU && ms >= large_share * loads.frame);
    for (size_t i = 0; i < summary->hitch_count; i++)
        matters |= summary->hitches[i].worst.use == FIPS_USE_PROGRAM &&
                   summary->hitches[i].worst.repeats > 2;
    return matters;
}

static void note_cpu_lines(const struct fips_summary *summary, struct fips_text *notes)
{
    bool wants_functions = summary->wanted_by == FIPS_BY_FUNCTION;
    if (summary->sampling == FIPS_SAMPLING_REFUSED && functions_matter(summary))
        fips_text_add(
            notes, "to name functions, allow sampling: sudo sysctl kernel.perf_event_paranoid=2\n");
    else if (summary->sampling == FIPS_SAMPLING_FAILED && functions_matter(summary))
        fips_text_add(notes,
                      "no function is named: perf_event_open or its buffers are not available\n");
    else if (wants_functions && !summary->functions.count)
        fips_text_add(
            notes,
            summary->sampling
                ? "no function was sampled; run longer, or raise --cpu\n"
                : "no functions were sampled; the fips command does that, unless --cpu is 0\n");
    if (summary->lost_samples > (wants_functions ? 0 : summary->samples / 20))
        fips_text_format(
            notes, "%" PRIu64 " of %" PRIu64 " samples were lost, so functions' times are low\n",
            summary->lost_samples, summary->samples + summary->lost_samples);
    if (summary->wanted_by == FIPS_BY_CALL && !summary->calls.count)
        fips_text_add(notes, "no frame lists its GL calls; record a longer run\n");
    else if (summary->wanted_by == FIPS_BY_CALL)
        fips_text_format(
            notes, "calls were counted in %" PRIu64 " frame%s; \"same\" ones set what was set\n",
            summary->sums.listed_frames, summary->sums.listed_frames > 1 ? "s" : "");
}

void fips_summary_notes(const struct fips_summary *summary, struct fips_text *notes)
{
    const struct fips_frame_totals *sums = &summary->sums;
    note_frame_ends(summary, notes);
    if (!fips_listed_cpu_lines(summary))
        note_lines(summary, notes);
    note_cpu_lines(summary, notes);
    note_first_uses(summary, notes);
    note_gpu_time(summary, notes);
    note_cost(summary, notes);
    if (sums->dropped_spans)
        fips_text_format(notes,
                         "%" PRIu64 " spans dropped (implausible, disjoint, late or too many)\n",
                         sums->dropped_spans);
    if (sums->merged_programs)
        fips_text_format(notes, "%" PRIu64 " programs past the first %d merged into one row\n",
                         sums->merged_programs, FIPS_MAX_SHADERS);

    if (sums->merged_details)
        fips_text_add(notes,
                      "too many groups, passes or stacks: some are merged or left unnamed\n");

    if (summary->counters_overflowed)
        fips_text_format(notes, "rows past the first %d have no counters\n",
                         FIPS_MAX_HW_COUNTER_ROWS);

    bool by_queries = sums->methods[FIPS_METHOD_ELAPSED] || sums->methods[FIPS_METHOD_TIMESTAMP];
    if (by_queries && fips_renderer_has(summary->renderer, FIPS_QUIRK_SOFTWARE))
        fips_text_add(notes,
                      "queries can be far off on a software renderer; try --method serial\n");
    /* Captures without accounts are from a library that left dispatches outside its queries. */
    if (by_queries && sums->counters.dispatches && summary->steady_frames &&
        !summary->has_account && fips_renderer_has(summary->renderer, FIPS_QUIRK_COMPUTE_BATCH))
        fips_text_add(notes, "this driver's queries can miss compute work; try --method serial\n");
    if (summary->is_threaded)
        fips_text_add(notes, "threaded driver: CPU ms is queuing, or waiting for earlier calls\n");
    if (fips_renderer_has(summary->renderer, FIPS_QUIRK_TILER))
        fips_text_add(notes,
                      summary->by == FIPS_BY_PASS
                          ? "a tiling GPU runs each pass whole; --why measures its shaders\n"
                          : "on a tiling GPU only whole passes have a true time; see --by pass\n");
}
