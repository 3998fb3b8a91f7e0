#include "recorder/waits.h"

/* A wait for the GPU outlasts the GPU's work by the submission and by the thread's waking. */
static const uint64_t most_latency_ns = 3 * (uint64_t)FIPS_CLOCK_TOLERANCE_NS;
/* A frame that was not timed may have had this much more work than those that were. */
static const double estimate_error = 0.25;

/* For how long the GPU was busy during the call; `queries_ns` gains what fips had added to the work
 * that ended in it. A call that `waits_for_frames` was not held up by work that outlasts it. */
static uint64_t busy_during(struct fips_busy_intervals *busy, const struct fips_long_call *call,
                            bool waits_for_frames, uint64_t *queries_ns)
{
    uint64_t ns = 0;
    for (struct fips_interval *it = busy->all;
         it < busy->all + FIPS_MIN(busy->count, FIPS_MAX_BUSY_INTERVALS); it++) {
        bool has_ended = it->end_ns <= call->end_ns + FIPS_CLOCK_TOLERANCE_NS;
        if (has_ended || !waits_for_frames)
            ns += fips_minus_or_zero(FIPS_MIN(it->end_ns, call->end_ns),
                                     FIPS_MAX(it->start_ns, call->start_ns));
        if (has_ended && it->end_ns > call->start_ns) {
            *queries_ns += it->queries_ns;
            it->queries_ns = 0;
        }
    }
    return FIPS_MIN(ns, call->end_ns - call->start_ns);
}

/* Some drivers wait by spinning, which the thread's clock takes for work. */
static void move_spin(struct fips_frame *frame, const struct fips_long_call *call,
                      enum fips_account_part to, uint64_t ns)
{
    ns = fips_account_move(frame, FIPS_PART_DRIVER, to, (double)ns);
    for (struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count; cell++) {
        uint64_t moved_ns = cell->row == call->row ? FIPS_MIN(ns, cell->cpu_ns) : 0;
        cell->cpu_ns -= moved_ns;
        cell->wait_ns += moved_ns;
    }
}

/* A swap's wait has been booked as the display's. */
static void settle_swap(struct fips_frame *frame, const struct fips_long_call *call,
                        uint64_t busy_ns)
{
    move_spin(frame, call, FIPS_PART_DISPLAY_WAIT,
              call->run_ns >= FIPS_LONG_CALL_NS
                  ? call->run_ns
                  : FIPS_MIN(call->run_ns, fips_minus_or_zero(busy_ns, call->wait_ns)));
    fips_account_move(frame, FIPS_PART_DISPLAY_WAIT, FIPS_PART_GPU_WAIT, (double)busy_ns);
}

/* Any other call's wait has been booked as the GPU's. Returns the part in which the GPU was idle.
 * A call that ran while the GPU was behind is taken to have spun, unless it had bytes to move. */
static uint64_t settle_call(const struct fips_catalog *catalog, struct fips_frame *frame,
                            const struct fips_long_call *call, uint64_t busy_ns)
{
    if (call->row && !fips_long_call_converts(catalog, frame, call))
        move_spin(frame, call, FIPS_PART_GPU_WAIT,
                  FIPS_MIN(fips_minus_or_zero(busy_ns, call->wait_ns), call->run_ns));
    return call->wait_ns > busy_ns + most_latency_ns ? call->wait_ns - busy_ns : 0;
}

/* Returns the time that is booked as the GPU's although the GPU was idle. */
static double settle_calls(struct fips_waits *waits, const struct fips_catalog *catalog,
                           struct fips_frame *frame, const struct fips_evidence *evidence,
                           uint64_t *queries_ns)
{
    double idle_ns = 0;
    for (uint32_t i = 0; i < evidence->long_call_count; i++) {
        const struct fips_long_call *call = &evidence->long_calls[i];
        bool is_swap = fips_long_call_is_swap(catalog, call);
        /* On X11 the frame's first drawing waits for a free buffer, and under glthread any call may
         * have to wait behind that. */
        enum fips_op op = catalog->rows[call->row].op;
        bool waits_for_frames = is_swap || (call->wait_ns > call->run_ns &&
                                            (!call->row || fips_op_traits[op] & FIPS_RENDERS));
        uint64_t busy_ns = busy_during(&waits->busy, call, waits_for_frames, queries_ns);
        if (is_swap)
            settle_swap(frame, call, busy_ns);
        else
            idle_ns += (double)settle_call(catalog, frame, call, busy_ns);
    }
    if (evidence->unclocked_wait_ns <= 0)
        return idle_ns;
    /* Nothing says when unclocked calls waited, so the GPU is taken to have had its mean load. */
    struct fips_long_call whole = {frame->start_ns, frame->start_ns + frame->duration_ns};
    double load = (double)busy_during(&waits->busy, &whole, false, queries_ns) /
                  (double)FIPS_MAX(frame->duration_ns, 1);
    return idle_ns + (1 - load) * evidence->unclocked_wait_ns;
}

/* With the GPU idle, the thread waited for the driver's thread or for the display. What that thread
 * worked beyond this one's own running time cannot have run beside it. The rest may have, but
 * without vsync it is the likelier cause too. */
static void settle_idle_wait(struct fips_frame *frame, const struct fips_evidence *evidence,
                             double idle_ns)
{
    const uint64_t *account = frame->account;
    uint64_t own_ns = account[FIPS_PART_PROGRAM] + account[FIPS_PART_DRIVER] +
                      account[FIPS_PART_FIPS] + account[FIPS_PART_SLEEP];
    double behind_ns =
        (double)fips_minus_or_zero(evidence->driver_thread_ns, evidence->is_vsync_off ? 0 : own_ns);
    double moved_ns = (double)fips_account_move(frame, FIPS_PART_GPU_WAIT, FIPS_PART_DRIVER,
                                                FIPS_MIN(behind_ns, idle_ns));
    fips_account_move(frame, FIPS_PART_DISPLAY_WAIT, FIPS_PART_DRIVER, behind_ns - moved_ns);
    if (frame->counters.swap_ns)
        fips_account_move(frame, FIPS_PART_GPU_WAIT, FIPS_PART_DISPLAY_WAIT, idle_ns - moved_ns);
}

/* Without the GPU's clock, the swap is taken to wait for whatever work nothing else waited for. */
static void settle_swap_by_amount(struct fips_frame *frame, double gpu_ns)
{
    fips_account_move(frame, FIPS_PART_DISPLAY_WAIT, FIPS_PART_GPU_WAIT,
                      gpu_ns - (double)frame->account[FIPS_PART_GPU_WAIT]);
}

FIPS_EACH_FRAME void fips_waits_settle(struct fips_waits *waits, const struct fips_catalog *catalog,
                                       struct fips_frame *frame,
                                       const struct fips_evidence *evidence)
{
    for (size_t i = 0; i < FIPS_MIN(evidence->busy.count, FIPS_MAX_BUSY_INTERVALS); i++)
        fips_busy_intervals_add(&waits->busy, evidence->busy.all[i]);
    uint64_t queries_ns = evidence->long_call_count ? 0 : evidence->costs.gpu_ns;
    double idle_ns = settle_calls(waits, catalog, frame, evidence, &queries_ns);
    if (!evidence->long_call_count)
        settle_swap_by_amount(frame, (double)frame->gpu_ns);
    if (idle_ns > 0 || evidence->driver_thread_ns)
        settle_idle_wait(frame, evidence, idle_ns);
    fips_account_move(frame, FIPS_PART_GPU_WAIT, FIPS_PART_FIPS, (double)queries_ns);
}

void fips_waits_settle_by_amount(struct fips_frame *frame, const struct fips_evidence *evidence,
                                 double gpu_ns, bool is_whole)
{
    settle_swap_by_amount(frame, gpu_ns);
    double idle_ns = (double)frame->account[FIPS_PART_GPU_WAIT] - gpu_ns;
    bool was_idle = is_whole && idle_ns > (double)most_latency_ns + estimate_error * gpu_ns;
    settle_idle_wait(frame, evidence, was_idle ? idle_ns : 0);
    fips_account_move(frame, FIPS_PART_GPU_WAIT, FIPS_PART_FIPS, (double)evidence->costs.gpu_ns);
}
