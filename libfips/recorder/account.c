#include "recorder/account.h"

#include "base/clock.h"

/* Wrappers are too quick to clock, so their cost is reckoned in readings of the clock, which scale
 * with the machine. Their first calls in a frame find the caches as cold as its end does, and cost
 * about as much again as that. The benchmark checks the sum. */
static const double readings_per_fast_call = 0.2, readings_per_full_call = 1.5,
                    readings_per_lap = 2, readings_per_switch = 0.25;
static const double coldest_frame_end_ns = 20e3;

static const double frames_per_thread_reading = 500;      /* in readings' cost: they take 0.2% */
static const uint64_t clock_tolerance_ns = 100 * FIPS_US; /* between the GPU's and the CPU's */
static const double kept_evidence = 1 - 1.0 / 16;
/* No upload is slower than this, in nanoseconds a byte (20 MB/s), unless it is waiting. */
static const double slowest_byte_ns = 50;
static const double noticeable_cost = 0.03, least_hidden_share = 0.1;

FIPS_EACH_FRAME void fips_account_add_cell(struct fips_accountant *accountant,
                                           struct fips_evidence *evidence,
                                           const struct fips_row *row, const struct fips_cell *cell,
                                           bool was_drained)
{
    enum {
        MEMORY_FRAMES = 4
    };
    if (fips_op_traits[row->op] & FIPS_ON_GPU)
        evidence->calls_ns += (double)cell->cpu_ns;
    else if (row->op != FIPS_OP_COMPILE)
        evidence->inline_ns += (double)cell->cpu_ns;
    if (row->op != FIPS_OP_SWAP)
        evidence->inline_ns += (double)cell->wait_ns;
    if (row->op != FIPS_OP_SHADER)
        return;

    /* Draws are too many to clock in every frame, so the others are charged what clocked ones took.
     * A shader's first frame compiles, and between drains no draw has to wait. */
    struct fips_draw_cost *cost =
        &accountant->draw_costs[row->draw ? FIPS_MAX_POOLS + cell->row : fips_pool_of(row)];
    double unclocked = (double)fips_minus_or_zero(cell->calls, cell->clocked_calls);
    evidence->unclocked_ns += unclocked * cost->run_ns;
    evidence->unclocked_wait_ns += unclocked * cost->wait_ns;
    *(was_drained ? &evidence->drained_draws : &evidence->clocked_draws) += cell->clocked_calls;
    if (!cell->clocked_calls || (was_drained && cost->is_undrained))
        return;
    if (cost->frames) {
        float frames = !was_drained && !cost->is_undrained ? 1 : cost->frames,
              calls = (float)cell->clocked_calls;
        cost->run_ns += ((float)cell->cpu_ns / calls - cost->run_ns) / frames;
        cost->wait_ns += ((float)cell->wait_ns / calls - cost->wait_ns) / frames;
        cost->is_undrained = !was_drained;
    }
    cost->frames += cost->frames < MEMORY_FRAMES;
}

void fips_busy_intervals_add(struct fips_busy_intervals *busy, struct fips_interval interval)
{
    busy->all[busy->count++ % FIPS_MAX_BUSY_INTERVALS] = interval;
}

/* Returns how much there was to move. */
static uint64_t move(uint64_t *account, enum fips_account_part from, enum fips_account_part to,
                     double ns)
{
    uint64_t moved_ns = (uint64_t)FIPS_MAX(FIPS_MIN(ns, (double)account[from]), 0);
    account[from] -= moved_ns;
    account[to] += moved_ns;
    return moved_ns;
}

static void learn(struct fips_rate *rate, double per, double ns)
{
    *rate = (struct fips_rate){rate->calls * kept_evidence + per, rate->ns * kept_evidence + ns};
}

/* The busiest rasteriser thread's time in this frame. Short frames are charged at the recent rate,
 * and the next reading makes up the difference. */
static double read_threads(struct fips_accountant *accountant, const struct fips_frame *frame,
                           bool was_drained)
{
    double duration_ns = (double)frame->duration_ns;
    accountant->unread_ns += duration_ns;
    if (!was_drained && accountant->unread_ns < frames_per_thread_reading *
                                                    accountant->cpu_clock_cost_ns *
                                                    accountant->threads->count) {
        accountant->advanced_ns += accountant->busy_share * duration_ns;
        return accountant->busy_share * duration_ns;
    }
    double ns =
        (double)fips_render_threads_read(accountant->threads, &accountant->clocks).busiest_ns;
    accountant->busy_share = FIPS_MIN(ns / FIPS_MAX(accountant->unread_ns, 1), 1);
    ns -= accountant->advanced_ns;
    accountant->advanced_ns = FIPS_MAX(-ns, 0);
    accountant->unread_ns = 0;
    return FIPS_MAX(ns, 0);
}

/* Sets the frame's GPU time on a software renderer, and returns for how long its threads can have
 * kept the program waiting. */
static double time_by_threads(struct fips_accountant *accountant, struct fips_frame *frame,
                              const struct fips_evidence *evidence)
{
    const struct fips_part_costs *costs = &evidence->costs;
    double ns = read_threads(accountant, frame, costs->drains) - (double)costs->wakings_ns;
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
    const struct fips_part_costs *costs = &evidence->costs;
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
        move(account, FIPS_PART_DRIVER, FIPS_PART_GPU_WAIT,
             (double)fips_minus_or_zero(account[FIPS_PART_DRIVER],
                                        loading_ns + frame->preempted_ns));
        return 0;
    }
    if (evidence->source != FIPS_GPU_UNKNOWN) {
        double waited_ns = time_by_threads(accountant, frame, evidence);
        busy_ns = frame->timed && costs->drains ? 0 : waited_ns;
    }
    move(account, FIPS_PART_DISPLAY_WAIT, FIPS_PART_GPU_WAIT,
         busy_ns - (double)account[FIPS_PART_GPU_WAIT]);

    if (!frame->timed && !costs->drains && busy_ns > 0)
        learn(&accountant->waited, busy_ns, (double)account[FIPS_PART_GPU_WAIT]);
    double overlap =
        accountant->waited.calls > 0 ? 1 - accountant->waited.ns / accountant->waited.calls : 0;
    /* No more overlap can be lost than the thread had other things to do. */
    double other_ns =
        (double)(account[FIPS_PART_PROGRAM] + account[FIPS_PART_DRIVER] + account[FIPS_PART_SLEEP]);
    return (double)move(account, FIPS_PART_GPU_WAIT, FIPS_PART_FIPS,
                        FIPS_MIN(overlap * drain_ns, other_ns));
}

static void carry_early_wait(struct fips_accountant *accountant, struct fips_frame *frame,
                             const struct fips_part_costs *costs)
{
    if (!costs->drains) {
        frame->spared_wait_ns = accountant->early_wait_ns;
        accountant->early_wait_ns = 0;
    } else if (!accountant->early_wait_ns) {
        accountant->early_wait_ns = frame->early_wait_ns = FIPS_MIN(
            FIPS_MIN(costs->spill_ns, costs->drained_work_ns), frame->account[FIPS_PART_GPU_WAIT]);
    }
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
    move(account, FIPS_PART_PROGRAM, FIPS_PART_GPU_WAIT,
         scale * (double)(time->wait_ns + time->drain_ns));
    move(account, FIPS_PART_PROGRAM, FIPS_PART_DISPLAY_WAIT, scale * (double)time->swap_wait_ns);
    move(account, FIPS_PART_PROGRAM, FIPS_PART_FIPS, scale * (double)time->fips_ns);
    move(account, FIPS_PART_PROGRAM, FIPS_PART_DRIVER, scale * (double)time->driver_ns);
    move(account, FIPS_PART_PROGRAM, FIPS_PART_SLEEP, scale * (double)time->sleep_ns);
    frame->preempted_ns = FIPS_MIN((uint64_t)(scale * (double)time->preempted_ns),
                                   account[FIPS_PART_PROGRAM] + account[FIPS_PART_DRIVER]);
    frame->has_account = true;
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

static void note_cost(struct fips_frame *frame)
{
    frame->cost_ns = frame->account[FIPS_PART_FIPS];
    frame->slowed = (double)frame->cost_ns > noticeable_cost * (double)frame->duration_ns;
}

FIPS_EACH_FRAME struct fips_frame_cost fips_account_close(struct fips_accountant *accountant,
                                                          struct fips_frame *frame,
                                                          struct fips_evidence *evidence,
                                                          const struct fips_thread_time *time,
                                                          double clocked_draw_ns)
{
    uint64_t *account = frame->account;
    const struct fips_part_costs *costs = &evidence->costs;
    divide_wall_time(frame, time);
    double wrappers_ns =
        accountant->clock_cost_ns *
            ((double)(frame->counters.draw_calls + costs->quick_calls) * readings_per_fast_call +
             (double)frame->counters.program_switches * readings_per_switch +
             (double)costs->full_calls * readings_per_full_call +
             (double)costs->laps * readings_per_lap) +
        FIPS_MIN((double)costs->frame_end_ns, coldest_frame_end_ns) + (double)costs->unclocked_ns;
    /* Half of each lap's cost lies inside the call that it clocks. */
    wrappers_ns -=
        (double)move(account, FIPS_PART_DRIVER, FIPS_PART_FIPS,
                     accountant->clock_cost_ns * (double)costs->laps * readings_per_lap / 2);
    /* What is reckoned, not clocked, has its share of any wait for a core. */
    double runnable_ns = (double)(account[FIPS_PART_PROGRAM] + account[FIPS_PART_DRIVER]);
    double stretch = runnable_ns / FIPS_MAX(runnable_ns - (double)frame->preempted_ns, 1);
    move(account, FIPS_PART_PROGRAM, FIPS_PART_FIPS, wrappers_ns);
    reveal_hidden_waits(accountant, frame, evidence, (double)time->hidden_wait_ns);
    move(account, FIPS_PART_PROGRAM, FIPS_PART_DRIVER, stretch * evidence->unclocked_ns);
    move(account, FIPS_PART_SLEEP, FIPS_PART_GPU_WAIT, evidence->unclocked_wait_ns);

    struct fips_frame_cost cost = {
        .duration_ns = (double)(frame->duration_ns - frame->preempted_ns),
        .spans_ns = (double)costs->spans_ns + (double)evidence->drained_draws * clocked_draw_ns,
        .clocking_ns = (double)evidence->clocked_draws * clocked_draw_ns,
        .spans = (double)costs->spans,
        .changes = (double)frame->changes,
        .is_serial = frame->method == FIPS_METHOD_SERIAL};
    if (cost.is_serial) {
        cost.frame_ns = account_for_serial(accountant, frame, evidence, (double)time->drain_ns);
        carry_early_wait(accountant, frame, costs);
    } else {
        evidence->long_call_count = time->long_call_count;
        for (uint32_t i = 0; i < time->long_call_count; i++)
            evidence->long_calls[i] = time->long_calls[i];
    }
    note_cost(frame);
    /* What the user asked for besides, such as thumbnails, is outside the budget. */
    cost.fips_ns =
        (double)fips_minus_or_zero(frame->cost_ns, costs->extra_ns) + (double)costs->gpu_ns;
    cost.spans_ns += (double)costs->spans_gpu_ns;
    return cost;
}

/* For how long the GPU was busy during the call; `queries_ns` gains what fips had added to the work
 * that ended in it. A swap waits for whole frames, so work that outlasts it did not hold it up. */
static uint64_t busy_during(struct fips_busy_intervals *busy, const struct fips_long_call *call,
                            bool is_swap, uint64_t *queries_ns)
{
    uint64_t ns = 0;
    for (struct fips_interval *it = busy->all;
         it < busy->all + FIPS_MIN(busy->count, FIPS_MAX_BUSY_INTERVALS); it++) {
        bool has_ended = it->end_ns <= call->end_ns + clock_tolerance_ns;
        if (has_ended || !is_swap)
            ns += fips_minus_or_zero(FIPS_MIN(it->end_ns, call->end_ns),
                                     FIPS_MAX(it->start_ns, call->start_ns));
        if (has_ended && it->end_ns > call->start_ns) {
            *queries_ns += it->queries_ns;
            it->queries_ns = 0;
        }
    }
    return FIPS_MIN(ns, call->end_ns - call->start_ns);
}

static void move_in_cell(struct fips_frame *frame, uint32_t row, uint64_t ns)
{
    for (struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count; cell++) {
        uint64_t moved_ns = cell->row == row ? FIPS_MIN(ns, cell->cpu_ns) : 0;
        cell->cpu_ns -= moved_ns;
        cell->wait_ns += moved_ns;
    }
}

/* Some drivers wait by spinning. A long call that ran while the GPU was behind is taken for such a
 * wait, unless it had bytes enough to move. */
static void settle_call(struct fips_accountant *accountant, const struct fips_catalog *catalog,
                        struct fips_frame *frame, const struct fips_long_call *call,
                        uint64_t *queries_ns)
{
    const struct fips_row *row = &catalog->rows[call->row];
    uint64_t busy_ns = busy_during(&accountant->busy, call, row->op == FIPS_OP_SWAP, queries_ns);
    if (row->op == FIPS_OP_SWAP) {
        uint64_t spun_ns = move(
            frame->account, FIPS_PART_DRIVER, FIPS_PART_DISPLAY_WAIT,
            (double)(call->run_ns >= FIPS_LONG_CALL_NS
                         ? call->run_ns
                         : FIPS_MIN(call->run_ns, fips_minus_or_zero(busy_ns, call->wait_ns))));
        move_in_cell(frame, call->row, spun_ns);
        move(frame->account, FIPS_PART_DISPLAY_WAIT, FIPS_PART_GPU_WAIT, (double)busy_ns);
        return;
    }
    double bytes =
        fips_op_traits[row->op] & FIPS_UPLOADS
            ? (double)(frame->counters.buffer_upload_bytes + frame->counters.texture_upload_bytes)
            : 0;
    if ((double)call->run_ns > bytes * slowest_byte_ns)
        move_in_cell(
            frame, call->row,
            move(frame->account, FIPS_PART_DRIVER, FIPS_PART_GPU_WAIT,
                 (double)FIPS_MIN(fips_minus_or_zero(busy_ns, call->wait_ns), call->run_ns)));
}

void fips_account_settle(struct fips_accountant *accountant, const struct fips_catalog *catalog,
                         struct fips_frame *frame, const struct fips_evidence *evidence)
{
    if (frame->method == FIPS_METHOD_SERIAL)
        return;
    uint64_t *account = frame->account;
    frame->has_gpu_time = evidence->source == FIPS_GPU_BY_TIMESTAMPS && !evidence->lacks_gpu_time;
    if (frame->has_gpu_time) {
        accountant->drained_ns = (double)frame->gpu_ns;
    } else if (frame->timed) {
        accountant->drained_ns = 0;
        for (const struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count;
             cell++)
            if (cell->timed_calls && !catalog->rows[cell->row].base)
                accountant->drained_ns +=
                    (double)cell->gpu_ns * (double)cell->calls / (double)cell->timed_calls;
    }
    frame->gpu_ns = frame->has_gpu_time ? frame->gpu_ns : 0;
    for (size_t i = 0; i < FIPS_MIN(evidence->busy.count, FIPS_MAX_BUSY_INTERVALS); i++)
        fips_busy_intervals_add(&accountant->busy, evidence->busy.all[i]);

    bool is_placed = frame->has_gpu_time && evidence->busy.count;
    uint64_t queries_ns = is_placed && evidence->long_call_count ? 0 : evidence->costs.gpu_ns;
    for (uint32_t i = 0; is_placed && i < evidence->long_call_count; i++)
        settle_call(accountant, catalog, frame, &evidence->long_calls[i], &queries_ns);
    /* Without the GPU's clock, the swap is taken to wait for whatever work nothing else waited for.
     */
    if (!is_placed || !evidence->long_call_count)
        move(account, FIPS_PART_DISPLAY_WAIT, FIPS_PART_GPU_WAIT,
             accountant->drained_ns - (double)account[FIPS_PART_GPU_WAIT]);
    move(account, FIPS_PART_GPU_WAIT, FIPS_PART_FIPS, (double)queries_ns);
    note_cost(frame);
}
