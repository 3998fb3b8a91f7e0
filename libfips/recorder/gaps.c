#include "recorder/gaps.h"

#include <stdatomic.h>

/* One late submission can be the scheduler's doing, so it takes two frames close together to start
 * isolating spans. Eight without gaps end it. */
enum {
    SUSPICION_PER_FRAME = 4,
    MOST_SUSPICION = 12
};

/* The accuracy that a frame's GPU time is to have. Smaller gaps are not worth any flushes. */
static const double least_gap_share = 0.03;
static const float most_fading = 1.0F / 8;
static const double kept_frames = 1 - 1.0 / 16, spike_factor = 2;

FIPS_EACH_FRAME bool fips_gaps_are_likely(const struct fips_gaps *gaps)
{
    return atomic_load_explicit(&gaps->suspicion, memory_order_relaxed) > SUSPICION_PER_FRAME;
}

/* When the interval's last batch was submitted, at the latest. That is when its calls had all been
 * made, unless a swap held the batch back: on Wayland the swap waits for the display before it
 * flushes, and under glthread it waits for a thread that may itself be waiting for the display. */
static uint64_t last_submission_ns(const struct fips_interval *interval,
                                   const struct fips_long_call *swap)
{
    if (!swap || interval->issued_ns > swap->start_ns)
        return interval->issued_ns;
    bool began_early = interval->start_ns + FIPS_CLOCK_TOLERANCE_NS < interval->issued_ns;
    /* Otherwise this is one batch, which the swap submitted before it waited. */
    if (!began_early && interval->end_ns <= swap->end_ns)
        return interval->issued_ns;
    return swap->end_ns - (swap->run_ns < FIPS_LONG_CALL_NS ? swap->run_ns : 0);
}

/* Only a call that draws or swaps can wait for the display, unless glthread runs the calls. While
 * any other waits, the GPU is at work. So it is, even under glthread, in a wait for results that is
 * far longer than whole frames usually are. */
static uint64_t waited_for_gpu(const struct fips_gaps *gaps, const struct fips_catalog *catalog,
                               const struct fips_evidence *evidence, uint64_t start_ns,
                               uint64_t end_ns)
{
    uint64_t ns = 0;
    for (uint32_t i = 0; i < evidence->long_call_count; i++) {
        const struct fips_long_call *call = &evidence->long_calls[i];
        enum fips_op op = catalog->rows[call->row].op;
        bool is_spike = gaps->usual_ns > 0 && (double)call->wait_ns > spike_factor * gaps->usual_ns;
        if (call->row &&
            (evidence->has_glthread ? fips_op_waits_for_results(op) && is_spike
                                    : op != FIPS_OP_SWAP && !(fips_op_traits[op] & FIPS_RENDERS)))
            ns += FIPS_MIN(fips_minus_or_zero(FIPS_MIN(call->end_ns, end_ns),
                                              FIPS_MAX(call->start_ns, start_ns)),
                           call->wait_ns);
    }
    return ns;
}

/* The part of the intervals in which the GPU may have been idle: all before the last submission. */
static uint64_t find_doubt(const struct fips_gaps *gaps, const struct fips_catalog *catalog,
                           const struct fips_evidence *evidence,
                           uint64_t doubts_ns[FIPS_MAX_BUSY_INTERVALS])
{
    const struct fips_long_call *swap = NULL;
    for (uint32_t i = 0; i < evidence->long_call_count; i++)
        if (fips_long_call_is_swap(catalog, &evidence->long_calls[i]))
            swap = &evidence->long_calls[i];
    const struct fips_interval *all = evidence->busy.all, *last = all;
    size_t count = FIPS_MIN(evidence->busy.count, FIPS_MAX_BUSY_INTERVALS);
    for (size_t i = 0; i < count; i++)
        last = all[i].issued_ns > last->issued_ns ? &all[i] : last;

    uint64_t sum_ns = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t until_ns = last_submission_ns(&all[i], &all[i] == last ? swap : NULL);
        uint64_t start_ns = all[i].start_ns, end_ns = FIPS_MIN(until_ns, all[i].end_ns);
        if (until_ns > start_ns + FIPS_CLOCK_TOLERANCE_NS)
            doubts_ns[i] =
                end_ns - start_ns - waited_for_gpu(gaps, catalog, evidence, start_ns, end_ns);
        sum_ns += doubts_ns[i];
    }
    return sum_ns;
}

/* One slice says little about a row of thousands of draws, so the memory reaches back over as many
 * timed calls as the row has in a frame. */
static void learn(struct fips_recent_cost *cost, const struct fips_cell *cell)
{
    float kept = 1 - FIPS_MIN((float)cell->timed_calls / (float)cell->calls, most_fading);
    cost->calls = cost->calls * kept + (float)cell->timed_calls;
    cost->ns = cost->ns * kept + (float)cell->gpu_ns;
}

struct fips_gpu_estimate fips_gaps_estimate(struct fips_gaps *gaps,
                                            const struct fips_catalog *catalog,
                                            const struct fips_frame *frame, bool learns)
{
    struct fips_gpu_estimate estimate = {.is_measured = true, .has_all = true, .has_drawing = true};
    for (const struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count;
         cell++) {
        const struct fips_row *row = &catalog->rows[cell->row];
        if (!fips_row_is_gpu_work(row))
            continue;
        struct fips_recent_cost *own = &gaps->of_row[cell->row],
                                *pool = &gaps->of_pool[fips_pool_of(row)];
        if (cell->timed_calls && cell->calls && (learns || own->calls <= 0)) {
            learn(own, cell);
            learn(pool, cell);
        }
        estimate.ns += (double)cell->gpu_ns;
        if (cell->calls <= cell->timed_calls)
            continue;
        const struct fips_recent_cost *known = own->calls > 0 ? own : pool;
        estimate.is_measured = false;
        if (known->calls > 0) {
            estimate.ns += (double)(cell->calls - cell->timed_calls) * known->ns / known->calls;
        } else {
            estimate.has_all = false;
            estimate.has_drawing &= !(fips_op_traits[row->op] & FIPS_RENDERS);
        }
    }
    return estimate;
}

/* A driver may submit its batch as a large upload begins, and then convert the data while the GPU
 * has nothing to do. No flush of ours can keep that out of the upload's span. Returns that time. */
static uint64_t remove_conversions(const struct fips_catalog *catalog, struct fips_frame *frame,
                                   const struct fips_evidence *evidence)
{
    uint64_t sum_ns = 0;
    for (const struct fips_long_call *call = evidence->long_calls;
         call < evidence->long_calls + evidence->long_call_count; call++) {
        if (!fips_long_call_converts(catalog, frame, call))
            continue;
        uint64_t ns = 0;
        for (size_t i = 0; i < FIPS_MIN(evidence->busy.count, FIPS_MAX_BUSY_INTERVALS); i++)
            ns += fips_minus_or_zero(FIPS_MIN(evidence->busy.all[i].end_ns, call->end_ns),
                                     FIPS_MAX(evidence->busy.all[i].start_ns, call->start_ns));
        for (struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count; cell++)
            if (cell->row == call->row)
                cell->gpu_ns = fips_minus_or_zero(cell->gpu_ns, FIPS_MIN(ns, call->run_ns));
        sum_ns += FIPS_MIN(ns, call->run_ns);
    }
    return sum_ns;
}

static void discard_spans(struct fips_frame *frame)
{
    for (struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count; cell++) {
        cell->timed_calls = cell->gpu_ns = 0;
        cell->sought = false;
    }
    frame->timed = false;
}

static void update_suspicion(struct fips_gaps *gaps, bool may_have_gaps)
{
    unsigned suspicion = atomic_load_explicit(&gaps->suspicion, memory_order_relaxed);
    suspicion = may_have_gaps ? FIPS_MIN(suspicion + SUSPICION_PER_FRAME, MOST_SUSPICION)
                              : suspicion - (suspicion > 0);
    atomic_store_explicit(&gaps->suspicion, suspicion, memory_order_relaxed);
}

FIPS_EACH_FRAME void fips_gaps_remove(struct fips_gaps *gaps, const struct fips_catalog *catalog,
                                      struct fips_frame *frame, struct fips_evidence *evidence)
{
    uint64_t doubts_ns[FIPS_MAX_BUSY_INTERVALS] = {0};
    uint64_t doubt_ns = find_doubt(gaps, catalog, evidence, doubts_ns), stamped_ns = frame->gpu_ns;
    gaps->usual_ns += ((double)FIPS_MAX(stamped_ns, frame->duration_ns) - gaps->usual_ns) /
                      (gaps->usual_ns > 0 ? 4 : 1);
    bool may_have_gaps = (double)doubt_ns > least_gap_share * (double)stamped_ns;
    const struct fips_costs *costs = &evidence->costs;
    bool has_loose_spans = costs->spans > costs->isolated_spans;
    /* Isolating a span divides the frame into batches, which is no sign that the driver does. */
    if (has_loose_spans || !costs->isolated_spans)
        update_suspicion(gaps, may_have_gaps);
    if (!doubt_ns && !costs->isolated_spans)
        return;
    if (may_have_gaps && has_loose_spans && evidence->may_retime)
        discard_spans(frame);
    uint64_t converting_ns = remove_conversions(catalog, frame, evidence);

    /* A spike that the timestamps prove must not set the rates of the frames after it. */
    uint64_t sure_ns = fips_minus_or_zero(stamped_ns, doubt_ns);
    bool is_spike = (double)sure_ns > spike_factor * gaps->estimated_ns * (1 - kept_frames);
    struct fips_gpu_estimate estimate = fips_gaps_estimate(gaps, catalog, frame, !is_spike);
    if (!estimate.has_all) {
        frame->gpu_ns = FIPS_MAX(fips_minus_or_zero(stamped_ns, converting_ns),
                                 FIPS_MIN((uint64_t)estimate.ns, stamped_ns));
        return;
    }
    uint64_t busy_ns = FIPS_MIN(FIPS_MAX((uint64_t)estimate.ns, sure_ns), stamped_ns);
    gaps->stamped_ns = gaps->stamped_ns * kept_frames + (double)stamped_ns;
    gaps->estimated_ns = gaps->estimated_ns * kept_frames + (double)busy_ns;
    /* Timestamps stand unless they keep reading above the estimate. */
    if (!estimate.is_measured && gaps->estimated_ns > (1 - least_gap_share) * gaps->stamped_ns)
        return;
    frame->gpu_ns = busy_ns;
    /* The GPU was surely at work at the end of each interval, so the gaps come off the start. */
    double idle_share = (double)(stamped_ns - busy_ns) / (double)FIPS_MAX(doubt_ns, 1);
    for (size_t i = 0; i < FIPS_MAX_BUSY_INTERVALS; i++)
        evidence->busy.all[i].start_ns += (uint64_t)(idle_share * (double)doubts_ns[i]);
}
