#include "analysis/totals.h"

#include <string.h>

/* A live table's interval may have few timed frames, so the last few intervals help it. */
static const double kept_weight = 0.25;

void fips_frame_totals_add(struct fips_frame_totals *sum, const struct fips_frame_totals *more)
{
    if (more->frames) {
        sum->first_number =
            sum->frames ? FIPS_MIN(sum->first_number, more->first_number) : more->first_number;
        if (!sum->frames || more->last_number >= sum->last_number) {
            sum->last_number = more->last_number;
            sum->memory = more->memory;
        }
    }
    uint64_t *into = (uint64_t *)sum;
    for (size_t i = offsetof(struct fips_frame_totals, frames) / sizeof *into;
         i < sizeof *sum / sizeof *into; i++)
        into[i] += ((const uint64_t *)more)[i];
}

static void add_steady_frame(struct fips_frame_totals *sums, const struct fips_catalog *catalog,
                             const struct fips_frame *frame)
{
    sums->steady_cost_ns += fips_frame_active_ns(frame) - fips_frame_bare_ns(frame);
    sums->idle_ns += frame->idle_ns;
    sums->idle_gaps += frame->idle_ns > 0;
    sums->stopped_ns += frame->stopped_ns;
    for (int part = 0; part < FIPS_PART_COUNT; part++)
        sums->account[part] += frame->account[part];
    /* A drain of ours has taken the wait from the call that would have had it. */
    enum fips_op spared = FIPS_OP_SWAP;
    for (size_t i = 0; i < frame->cell_count; i++) {
        const struct fips_row *row = &catalog->rows[frame->cells[i].row];
        sums->wait_ns[row->op] += row->base ? 0 : frame->cells[i].wait_ns;
        if (fips_op_waits_for_results(row->op) && row->op != FIPS_OP_MAP_BUFFER)
            spared = row->op;
    }
    sums->wait_ns[spared] += FIPS_MIN(frame->drain_ns, frame->account[FIPS_PART_GPU_WAIT]);
    sums->preempted_ns += frame->preempted_ns;
    sums->sleeps[frame->slept_in]++;
    sums->linking_frames += frame->counters.programs_linked > 0;
    sums->compile_ns +=
        frame->counters.compile_ns + frame->counters.link_ns + frame->first_draws.ns;
    sums->swap_intervals += FIPS_MAX(frame->swap_interval, 1);
    sums->gpu_frames += frame->has_gpu_time;
    sums->gpu_ns += frame->gpu_ns;
}

/* The work after the last frame counts, but is no frame. */
static void add_sums(struct fips_frame_totals *sums, const struct fips_catalog *catalog,
                     const struct fips_frame *frame, bool is_frame)
{
    fips_counters_add(&sums->counters, &frame->counters);
    sums->dropped_spans += frame->dropped_spans;
    sums->merged_programs += frame->merged_programs;
    sums->merged_details += frame->merged_details;
    sums->first_draws_ns += frame->first_draws.ns;
    sums->methods[frame->method]++;
    memcpy(sums->memory.peak, frame->memory.peak, sizeof sums->memory.peak);
    if (!is_frame)
        return;
    if (!sums->frames++)
        sums->first_number = frame->number;
    sums->last_number = frame->number;
    sums->timed_frames += frame->timed;
    sums->duration_ns += frame->duration_ns;
    sums->cost_ns += frame->cost_ns;
    sums->ends[frame->end]++;
    sums->memory = frame->memory;
    if (frame->number)
        add_steady_frame(sums, catalog, frame);
    else
        sums->startup_ns += frame->duration_ns;
}

/* The time in which the render thread could have done more. On hardware that includes its waits for
 * a full queue, since the GPU then works beside it, but not those for a result. */
static uint64_t slack_of(const struct fips_catalog *catalog, const struct fips_frame *frame)
{
    uint64_t queue_ns =
        frame->method == FIPS_METHOD_SERIAL ? 0 : frame->account[FIPS_PART_GPU_WAIT];
    for (size_t i = 0; queue_ns && i < frame->cell_count; i++) {
        const struct fips_row *row = &catalog->rows[frame->cells[i].row];
        if (!row->base && fips_op_waits_for_results(row->op))
            queue_ns = fips_minus_or_zero(queue_ns, frame->cells[i].wait_ns);
    }
    return fips_frame_rest_ns(frame) + queue_ns;
}

static void add_times(struct fips_segment *segment, const struct fips_catalog *catalog,
                      const struct fips_frame *frame)
{
    uint64_t ns = fips_frame_bare_ns(frame), slack_ns = slack_of(catalog, frame);
    fips_histogram_add(&segment->times.all, ns);
    fips_histogram_add(&segment->times.busy, fips_minus_or_zero(ns, slack_ns));
    if ((double)slack_ns >= FIPS_LEAST_SLACK_SHARE * (double)ns && !frame->idle_ns)
        fips_histogram_add(&segment->times.slack, fips_frame_active_ns(frame));
    segment->threads[frame->thread].frames++;
    for (const struct fips_thread_work *it = frame->threads;
         it < frame->threads + frame->thread_count; it++)
        fips_thread_totals_add(&segment->threads[it->thread],
                               (struct fips_thread_totals){it->cpu_us, it->queued_us});
}

/* Regions are means over all frames, as rows are. The rest leaves start-up out, as accounts do. */
static void add_cpu_cells(struct fips_totals *totals, unsigned index,
                          const struct fips_catalog *catalog, const struct fips_frame *frame,
                          bool is_steady)
{
    bool is_listed = false;
    for (size_t i = 0; i < frame->cpu_cell_count; i++) {
        const struct fips_cpu_cell *cell = &frame->cpu_cells[i];
        if (cell->kind == FIPS_CPU_REGION || (is_steady && cell->kind != FIPS_CPU_WAIT))
            fips_cpu_totals_add(&totals->cpu, index, catalog, cell);
        is_listed |= is_steady && cell->kind == FIPS_CPU_GL_CALL;
    }
    totals->sums.listed_frames += is_listed;
    totals->segments[index].sums.listed_frames += is_listed;
}

void fips_totals_add(struct fips_totals *totals, unsigned index, const struct fips_catalog *catalog,
                     const struct fips_frame *frame)
{
    struct fips_segment *segment = &totals->segments[index];
    bool is_frame = frame->end != FIPS_END_EXIT || !totals->sums.frames;
    totals->used_segments |= UINT64_C(1) << index;
    if (is_frame && frame->number) {
        add_times(segment, catalog, frame);
        if (fips_frame_rest_ns(frame) || totals->limiter.sleep_us) {
            struct fips_limiter_sums more = fips_limiter_follow(&totals->limiter, frame);
            fips_limiter_add(&segment->sums.limiter, &more);
            fips_limiter_add(&totals->sums.limiter, &more);
        }
    }
    add_cpu_cells(totals, index, catalog, frame, is_frame && frame->number);
    fips_strata_add(&totals->strata, index, catalog, frame);
    if (frame->reading_count || (frame->timed && totals->tallies.count))
        fips_tallies_add(&totals->tallies, catalog, frame);
    add_sums(&segment->sums, catalog, frame, is_frame);
    add_sums(&totals->sums, catalog, frame, is_frame);
}

void fips_totals_add_latest(struct fips_totals *totals, const struct fips_catalog *catalog,
                            const struct fips_frame *frame)
{
    if (totals->sums.frames && frame->number <= totals->sums.last_number)
        fips_totals_clear(totals);
    fips_totals_add(totals, 0, catalog, frame);
}

static void clear_frames(struct fips_segment *segment)
{
    segment->hitches.count = 0;
    memset(segment->threads, 0, sizeof segment->threads);
    fips_histogram_clear(&segment->times.all);
    fips_histogram_clear(&segment->times.slack);
    fips_histogram_clear(&segment->times.busy);
}

void fips_frame_times_merge(struct fips_frame_times *sum, const struct fips_frame_times *more)
{
    fips_histogram_merge(&sum->all, &more->all);
    fips_histogram_merge(&sum->slack, &more->slack);
    fips_histogram_merge(&sum->busy, &more->busy);
}

void fips_totals_merge_segments(struct fips_totals *totals, const struct fips_catalog *catalog,
                                unsigned into, unsigned from)
{
    struct fips_segment *sum = &totals->segments[into], *more = &totals->segments[from];
    sum->is_opening = more->is_opening && (sum->is_opening || !(totals->used_segments >> into & 1));
    sum->loading_ns += more->loading_ns;
    more->loading_ns = 0;
    totals->used_segments = (totals->used_segments | UINT64_C(1) << into) & ~(UINT64_C(1) << from);
    fips_frame_totals_add(&sum->sums, &more->sums);
    fips_frame_times_merge(&sum->times, &more->times);
    for (size_t id = 0; id < FIPS_MAX_THREADS; id++)
        fips_thread_totals_add(&sum->threads[id], more->threads[id]);
    for (size_t i = 0; i < more->hitches.count; i++)
        fips_hitches_add(&sum->hitches, catalog, &more->hitches.kinds[i]);
    fips_cpu_totals_merge(&totals->cpu, into, from);
    fips_strata_merge(&totals->strata, into, from);
    more->sums = (struct fips_frame_totals){0};
    *more->mark = '\0';
    clear_frames(more);
}

void fips_totals_restart(struct fips_totals *totals)
{
    fips_strata_restart(&totals->strata, 0, kept_weight);
    fips_cpu_totals_clear(&totals->cpu);
    fips_tallies_restart(&totals->tallies);
    totals->segments->sums = totals->sums = (struct fips_frame_totals){0};
    clear_frames(totals->segments);
}

/* Touches only what is in use, since untouched pages take no memory. */
void fips_totals_clear(struct fips_totals *totals)
{
    FIPS_EACH_SEGMENT (index, totals->used_segments) {
        clear_frames(&totals->segments[index]);
        memset(&totals->segments[index], 0, offsetof(struct fips_segment, hitches));
    }
    fips_cpu_totals_clear(&totals->cpu);
    fips_trends_clear(&totals->trends);
    fips_strata_clear(&totals->strata);
    if (totals->tallies.count)
        memset(&totals->tallies, 0,
               offsetof(struct fips_tallies, tallies) +
                   totals->tallies.count * sizeof *totals->tallies.tallies);
    memset(totals, 0, offsetof(struct fips_totals, segments));
}

void fips_totals_copy(struct fips_totals *copy, const struct fips_totals *totals)
{
    memcpy(copy, totals, offsetof(struct fips_totals, segments));
    FIPS_EACH_SEGMENT (index, totals->used_segments)
        copy->segments[index] = totals->segments[index];
    memcpy(&copy->strata, &totals->strata, offsetof(struct fips_strata, of_row));
    memcpy(copy->strata.all, totals->strata.all,
           (totals->strata.last + 1) * sizeof *copy->strata.all);
    for (uint32_t at = 1; at <= totals->strata.last; at++)
        copy->strata.of_row[copy->strata.all[at].row] =
            totals->strata.of_row[copy->strata.all[at].row];
    fips_cpu_totals_copy(&copy->cpu, &totals->cpu);
    memcpy(&copy->tallies, &totals->tallies,
           offsetof(struct fips_tallies, tallies) +
               totals->tallies.count * sizeof *copy->tallies.tallies);
}
