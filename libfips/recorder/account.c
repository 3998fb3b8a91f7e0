#include "recorder/account.h"

#include <string.h>

#include "base/clock.h"
#include "base/statistics.h"

/* Wrappers are too quick to clock, so their cost is reckoned in calls of an empty function, which
 * scale with the CPU. (The clock does not: some virtual machines read it ten times slower.) A
 * frame's first wrappers find the caches as cold as its end does, and cost about as much again as
 * that. The benchmark's sections `cpu` and `simulated` check the sum. */
static const double calls_per_fast_wrapper = 3, calls_per_switch = 4, calls_per_full_wrapper = 20,
                    calls_per_counted_call = 20, readings_per_lap = 2;
static const double coldest_frame_end_ns = 20e3;

static const double frames_per_thread_reading = 500; /* in readings' cost: they take 0.2% */
static const double kept_evidence = 1 - 1.0 / 16;
/* Audits can be seconds apart, so the latest counts most. */
static const double kept_audits = 0.25;
static const double least_hidden_share = 0.1;
/* What a submission costs where no clock of ours sees it: on the driver's threads, and on the GPU.
 * The figure is assumed, and errs on the side of flushing less. Only the budget is charged. */
static const double unseen_flush_ns = 50e3;

enum {
    DRAW_MEMORY_FRAMES = 4
};

/* A shader's first frame compiles, and between drains no draw has to wait. */
static void learn_draw_cost(struct fips_draw_cost *cost, const struct fips_cell *cell,
                            bool was_drained)
{
    if (was_drained && cost->is_undrained)
        return;
    if (cost->frames) {
        float frames = !was_drained && !cost->is_undrained ? 1 : cost->frames,
              calls = (float)cell->clocked_calls;
        cost->run_ns += ((float)cell->cpu_ns / calls - cost->run_ns) / frames;
        cost->wait_ns += ((float)cell->wait_ns / calls - cost->wait_ns) / frames;
        cost->is_undrained = !was_drained;
    }
    cost->frames += cost->frames < DRAW_MEMORY_FRAMES;
}

FIPS_EACH_FRAME void fips_account_add_cell(struct fips_accountant *accountant,
                                           struct fips_evidence *evidence,
                                           const struct fips_row *row, const struct fips_cell *cell,
                                           bool was_drained)
{
    if (fips_op_traits[row->op] & FIPS_ON_GPU)
        evidence->calls_ns += (double)cell->cpu_ns;
    else if (row->op != FIPS_OP_COMPILE)
        evidence->inline_ns += (double)cell->cpu_ns;
    if (row->op != FIPS_OP_SWAP)
        evidence->inline_ns += (double)cell->wait_ns;
    if (row->op != FIPS_OP_SHADER)
        return;

    /* Draws are too many to clock in every frame, so the others are charged what clocked ones took.
     * One shader's rows can differ tenfold, so its pool stands in only for a row that is new. */
    struct fips_draw_cost *own = &accountant->draw_costs[FIPS_MAX_POOLS + cell->row],
                          *pool = row->draw ? own : &accountant->draw_costs[fips_pool_of(row)];
    const struct fips_draw_cost *cost = own->frames > 1 ? own : pool;
    double unclocked = (double)fips_minus_or_zero(cell->calls, cell->clocked_calls);
    evidence->draws_wait_ns += (double)cell->wait_ns;
    evidence->unclocked_ns += unclocked * cost->run_ns;
    evidence->unclocked_wait_ns += unclocked * cost->wait_ns;
    *(was_drained ? &evidence->drained_draws : &evidence->clocked_draws) += cell->clocked_calls;
    if (cell->clocked_calls && pool != own && own->frames < DRAW_MEMORY_FRAMES)
        learn_draw_cost(pool, cell, was_drained);
    if (cell->clocked_calls)
        learn_draw_cost(own, cell, was_drained);
}

static void learn(struct fips_rate *rate, double per, double ns)
{
    *rate = (struct fips_rate){rate->calls * kept_evidence + per, rate->ns * kept_evidence + ns};
}

/* The busiest thread's time in this frame. Short frames are charged at the recent rate, and the
 * next reading makes up the difference. */
static double read_threads(struct fips_rasteriser_load *load, const struct fips_frame *frame,
                           double reading_ns, bool was_drained)
{
    double duration_ns = (double)frame->duration_ns;
    load->unread_ns += duration_ns;
    if (!was_drained &&
        load->unread_ns < frames_per_thread_reading * reading_ns * load->threads->count) {
        load->advanced_ns += load->busy_share * duration_ns;
        return load->busy_share * duration_ns;
    }
    double ns = (double)fips_render_threads_read(load->threads, &load->clocks).busiest_ns;
    load->busy_share = FIPS_MIN(ns / FIPS_MAX(load->unread_ns, 1), 1);
    ns -= load->advanced_ns;
    load->advanced_ns = FIPS_MAX(-ns, 0);
    load->unread_ns = 0;
    return FIPS_MAX(ns, 0);
}

/* Sets the frame's GPU time on a software renderer, and returns for how long its threads can have
 * kept the program waiting. */
static double time_by_threads(struct fips_accountant *accountant, struct fips_frame *frame,
                              const struct fips_evidence *evidence)
{
    const struct fips_costs *costs = &evidence->costs;
    double ns = read_threads(&accountant->rasterisers, frame, accountant->cpu_clock_cost_ns,
                             costs->drains) -
                (double)costs->wakings_ns;
    if (costs->drained_cpu_ns)
        learn(&accountant->slowness, (double)costs->drained_cpu_ns, (double)costs->drained_wall_ns);
    double slowness =
        FIPS_MAX(accountant->slowness.ns / FIPS_MAX(accountant->slowness.calls, 1), 1);
    double waited_ns = FIPS_MAX(ns, 0) * slowness;
    /* Under a layer such as zink, other threads do part of the work. */
    if (evidence->source == FIPS_GPU_BY_SOME_THREADS)
        ns = FIPS_MIN(FIPS_MAX(waited_ns, (double)frame->account[FIPS_PART_GPU_WAIT]),
                      (double)frame->duration_ns);

    /* A timed frame is drained at both ends. What that caught of the frame before it goes to the
     * one after it, whose own work will spill over in turn. */
    if (frame->timed && costs->drains) {
        ns = (double)costs->drained_work_ns;
        accountant->spill_ns = FIPS_MAX(accountant->spill_ns, (double)costs->spill_ns);
    } else {
        ns = FIPS_MAX(ns, (double)costs->drained_work_ns) + accountant->spill_ns;
        accountant->spill_ns = 0;
    }
    frame->gpu_ns =
        (uint64_t)(ns + evidence->calls_ns + evidence->unclocked_ns) + costs->compute_ns;
    return waited_ns;
}

/* Returns what the drains cost in overlap: the share of their wait that, as undrained frames show,
 * the program would have spent on other things. */
static double account_for_serial(struct fips_accountant *accountant, struct fips_frame *frame,
                                 const struct fips_evidence *evidence, double drain_ns)
{
    uint64_t *account = frame->account;
    const struct fips_costs *costs = &evidence->costs;
    if (frame->timed && costs->drains && frame->number)
        accountant->drained_ns = (double)costs->drained_work_ns;
    double busy_ns = frame->timed && costs->drains ? 0 : accountant->drained_ns;
    frame->has_gpu_time = evidence->source != FIPS_GPU_UNKNOWN && !evidence->lacks_gpu_time;
    if (evidence->source == FIPS_GPU_INLINE) {
        frame->gpu_ns =
            (uint64_t)(evidence->calls_ns + evidence->inline_ns + evidence->unclocked_ns) +
            costs->flush_ns + costs->drained_work_ns;
        const union fips_counters *counters = &frame->counters;
        uint64_t loading_ns = counters->compile_ns + counters->link_ns + frame->first_draws.ns +
                              counters->buffer_upload_ns + counters->texture_upload_ns;
        fips_account_move(frame, FIPS_PART_DRIVER, FIPS_PART_GPU_WAIT,
                          (double)fips_minus_or_zero(account[FIPS_PART_DRIVER],
                                                     loading_ns + frame->preempted_ns));
        return 0;
    }
    if (evidence->source != FIPS_GPU_UNKNOWN) {
        double waited_ns = time_by_threads(accountant, frame, evidence);
        busy_ns = frame->timed && costs->drains ? 0 : waited_ns;
    }
    fips_account_move(frame, FIPS_PART_DISPLAY_WAIT, FIPS_PART_GPU_WAIT,
                      busy_ns - (double)account[FIPS_PART_GPU_WAIT]);

    if (!frame->timed && !costs->drains && busy_ns > 0)
        learn(&accountant->waited, busy_ns, (double)account[FIPS_PART_GPU_WAIT]);
    double overlap =
        accountant->waited.calls > 0 ? 1 - accountant->waited.ns / accountant->waited.calls : 0;
    /* No more overlap can be lost than the thread had other things to do. */
    double other_ns =
        (double)(account[FIPS_PART_PROGRAM] + account[FIPS_PART_DRIVER] + account[FIPS_PART_SLEEP]);
    return (double)fips_account_move(frame, FIPS_PART_GPU_WAIT, FIPS_PART_FIPS,
                                     FIPS_MIN(overlap * drain_ns, other_ns));
}

/* The thread's time may have begun before this frame did, if another thread ended the last. */
static void divide_wall_time(struct fips_frame *frame, const struct fips_thread_time *time)
{
    double interval_ns = (double)(frame->start_ns + frame->duration_ns) - (double)time->start_ns;
    double scale = interval_ns > 1.25 * (double)frame->duration_ns
                       ? (double)frame->duration_ns / interval_ns
                       : 1;
    uint64_t *account = frame->account;
    account[FIPS_PART_PROGRAM] = frame->duration_ns;
    fips_account_move(frame, FIPS_PART_PROGRAM, FIPS_PART_GPU_WAIT,
                      scale * (double)(time->wait_ns + time->drain_ns));
    fips_account_move(frame, FIPS_PART_PROGRAM, FIPS_PART_DISPLAY_WAIT,
                      scale * (double)time->swap_wait_ns);
    fips_account_move(frame, FIPS_PART_PROGRAM, FIPS_PART_FIPS, scale * (double)time->fips_ns);
    fips_account_move(frame, FIPS_PART_PROGRAM, FIPS_PART_DRIVER, scale * (double)time->driver_ns);
    fips_account_move(frame, FIPS_PART_PROGRAM, FIPS_PART_SLEEP, scale * (double)time->sleep_ns);
    frame->preempted_ns = FIPS_MIN((uint64_t)(scale * (double)time->preempted_ns),
                                   account[FIPS_PART_PROGRAM] + account[FIPS_PART_DRIVER]);
}

/* Draws that each wait a little, as for a full queue, were clocked as running. The thread's clock
 * knows the sum of such waits, and the cells share it. */
static void reveal_hidden_waits(struct fips_accountant *accountant, struct fips_frame *frame,
                                struct fips_evidence *evidence, double hidden_ns)
{
    double share = FIPS_MIN(hidden_ns / FIPS_MAX(evidence->calls_ns, 1), 1);
    if (evidence->clocked_draws > frame->counters.draw_calls / 2)
        accountant->hidden_wait_share += (share - accountant->hidden_wait_share) / 2;
    evidence->unclocked_wait_ns += evidence->unclocked_ns * accountant->hidden_wait_share;
    evidence->unclocked_ns *= 1 - accountant->hidden_wait_share;
    if (share < least_hidden_share || frame->method == FIPS_METHOD_SERIAL)
        return;
    for (struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count; cell++) {
        uint64_t ns = (uint64_t)(share * (double)cell->cpu_ns);
        cell->cpu_ns -= ns;
        cell->wait_ns += ns;
    }
}

/* A thread that is off the CPU outside the clocked calls may be asleep, or waiting in a call that
 * is too frequent to clock. Under glthread, any call may wait for the display. An audited frame has
 * all its calls clocked, and the frames after it are taken to divide such time as it did. */
static void reveal_waits_in_calls(struct fips_accountant *accountant, struct fips_frame *frame,
                                  struct fips_evidence *evidence, bool is_audited)
{
    double sleep_ns = (double)frame->account[FIPS_PART_SLEEP];
    if (is_audited) {
        double waited_ns = (double)evidence->costs.audited_wait_ns + evidence->draws_wait_ns;
        accountant->audited_ns = accountant->audited_ns * kept_audits + waited_ns + sleep_ns;
        accountant->audited_wait_ns = accountant->audited_wait_ns * kept_audits + waited_ns;
        accountant->audited_frame_ns = (double)frame->duration_ns;
    }
    double share = accountant->audited_wait_ns / FIPS_MAX(accountant->audited_ns, 1);
    /* A sleep that is longer than a whole frame is of another kind than the audit saw. */
    double revealed_ns = is_audited ? 0 : FIPS_MIN(share * sleep_ns, accountant->audited_frame_ns);
    evidence->unclocked_wait_ns =
        (double)fips_account_move(frame, FIPS_PART_SLEEP, FIPS_PART_GPU_WAIT,
                                  FIPS_MAX(evidence->unclocked_wait_ns, revealed_ns));
}

/* Returns the median of the latest values. */
static double remember(double values[FIPS_KEPT_AUDITS], uint64_t earlier, double value)
{
    double sorted[FIPS_KEPT_AUDITS];
    values[earlier % FIPS_KEPT_AUDITS] = value;
    memcpy(sorted, values, sizeof sorted);
    return fips_median(sorted, FIPS_MIN(earlier + 1, FIPS_KEPT_AUDITS));
}

/* The driver's time in the calls that only an audit clocks, out of `running_ns` outside the others.
 * Other frames are taken to spend as much on each draw as the last audits, so that a hitch in the
 * program's code stays the program's. But that is never a larger share, or an audit at a moment
 * when the machine was slow would count for seconds. Medians keep a rare slow call from spreading.
 */
static double state_calls_ns(struct fips_state_calls *known, const struct fips_frame *frame,
                             double audited_ns, bool is_audited, double running_ns)
{
    double draws = (double)frame->counters.draw_calls + 1;
    if (!is_audited) {
        known->last_running_ns = running_ns;
        return FIPS_MIN(known->ns_per_draw * draws, known->share * running_ns);
    }
    if (frame->number) {
        double whole_ns = known->last_running_ns > 0 ? known->last_running_ns : running_ns;
        known->ns_per_draw = remember(known->latest_ns, known->audits, audited_ns / draws);
        known->share =
            remember(known->latest_shares, known->audits++, audited_ns / FIPS_MAX(whole_ns, 1));
    }
    known->last_running_ns = 0;
    return audited_ns;
}

FIPS_EACH_FRAME struct fips_frame_cost
fips_account_close(struct fips_accountant *accountant, struct fips_frame *frame,
                   struct fips_evidence *evidence, const struct fips_thread_time *time,
                   const struct fips_plan *plan, double clocked_draw_ns)
{
    uint64_t *account = frame->account;
    const struct fips_costs *costs = &evidence->costs;
    divide_wall_time(frame, time);
    double wrappers_ns =
        accountant->call_cost_ns *
            ((double)(frame->counters.draw_calls + costs->quick_calls) * calls_per_fast_wrapper +
             (double)frame->counters.program_switches * calls_per_switch +
             (double)costs->full_calls * calls_per_full_wrapper +
             (double)costs->counted_calls * calls_per_counted_call) +
        accountant->clock_cost_ns * (double)costs->laps * readings_per_lap +
        FIPS_MIN((double)costs->frame_end_ns, coldest_frame_end_ns) + (double)costs->unclocked_ns;
    /* Half of each lap's cost lies inside the call that it clocks. */
    double driver_laps = (double)fips_minus_or_zero(costs->laps, 2 * costs->audited_calls);
    wrappers_ns -=
        (double)fips_account_move(frame, FIPS_PART_DRIVER, FIPS_PART_FIPS,
                                  accountant->clock_cost_ns * driver_laps * readings_per_lap / 2);
    /* What is reckoned, not clocked, has its share of any wait for a core. */
    double runnable_ns = (double)(account[FIPS_PART_PROGRAM] + account[FIPS_PART_DRIVER]);
    double stretch =
        FIPS_MAX(runnable_ns, 1) / FIPS_MAX(runnable_ns - (double)frame->preempted_ns, 1);
    fips_account_move(frame, FIPS_PART_PROGRAM, FIPS_PART_FIPS, wrappers_ns);
    reveal_hidden_waits(accountant, frame, evidence, (double)time->hidden_wait_ns);
    /* The draws may have grown cheaper since they were clocked, and cannot outlast the frame. */
    evidence->unclocked_ns = (double)fips_account_move(frame, FIPS_PART_PROGRAM, FIPS_PART_DRIVER,
                                                       stretch * evidence->unclocked_ns) /
                             stretch;
    fips_account_move(frame, FIPS_PART_PROGRAM, FIPS_PART_DRIVER,
                      stretch * state_calls_ns(&accountant->state_calls, frame,
                                               (double)time->state_calls_ns, plan->audits,
                                               (double)account[FIPS_PART_PROGRAM] / stretch));
    double sleep_ns = (double)account[FIPS_PART_SLEEP];
    reveal_waits_in_calls(accountant, frame, evidence, plan->audits);

    struct fips_frame_cost cost = {
        .duration_ns = (double)(frame->duration_ns - frame->preempted_ns),
        .spans_ns = (double)costs->spans_ns + (double)evidence->drained_draws * clocked_draw_ns,
        .clocking_ns =
            (double)(evidence->clocked_draws + costs->audited_calls) * clocked_draw_ns +
            (double)costs->counted_calls * calls_per_counted_call * accountant->call_cost_ns,
        .unexplained_sleep_ns = plan->audits ? 0 : sleep_ns,
        .spans = (double)costs->spans,
        .changes = (double)frame->changes,
        .draws = (double)frame->counters.draw_calls,
        .isolates = costs->isolated_spans > 0,
        .is_serial = frame->method == FIPS_METHOD_SERIAL};
    if (cost.is_serial) {
        cost.frame_ns = account_for_serial(accountant, frame, evidence, (double)time->drain_ns);
    } else {
        evidence->long_call_count = time->long_call_count;
        for (uint32_t i = 0; i < time->long_call_count; i++)
            evidence->long_calls[i] = time->long_calls[i];
    }
    fips_account_note_cost(frame);
    /* What the user asked for besides, such as thumbnails, is outside the budget. */
    cost.fips_ns =
        (double)fips_minus_or_zero(frame->cost_ns, costs->extra_ns) + (double)costs->gpu_ns;
    cost.spans_ns += (double)costs->spans_gpu_ns;
    double flushes_ns = costs->isolated_spans ? (double)costs->flushes * unseen_flush_ns : 0;
    cost.fips_ns += flushes_ns;
    cost.spans_ns += flushes_ns;
    return cost;
}
