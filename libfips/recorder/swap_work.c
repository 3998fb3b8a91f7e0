#include "recorder/swap_work.h"

#include "base/clock.h"
#include "base/statistics.h"
#include "records/displays.h"

enum {
    FRAMES_AFTER_SHARING = 128 /* more than may await their results */
};
/* Starting a batch takes the GPU some tens of microseconds, which deserve no row. */
static const uint64_t least_ns = 100 * FIPS_US;
static const double jitter_ms = 0.15; /* in waking a thread for the display */

void fips_swap_work_see_context(struct fips_swap_work *work, const void *context)
{
    if (work->context && work->context != context)
        work->shared_frames = FRAMES_AFTER_SHARING;
    work->context = context;
}

/* A display's periods jitter about its rate, and the next makes up for one that was late. A busy
 * GPU's only pass through that rate. It takes a few periods to tell. */
static bool may_keep_a_refresh_rate(const struct fips_swap_work *work)
{
    size_t count = FIPS_MIN(work->period_count, FIPS_SWAP_PERIODS), close = 0;
    if (count < FIPS_SWAP_PERIODS / 4)
        return true;
    const double *ms = work->periods_ms;
    double pairs_ms[FIPS_SWAP_PERIODS], sorted_ms[2 * FIPS_SWAP_PERIODS];
    for (size_t i = 0; i < count; i++) {
        sorted_ms[2 * i] = ms[i];
        sorted_ms[2 * i + 1] = pairs_ms[i] = (ms[i] + ms[(i + 1) % count]) / 2;
    }
    double usual_ms = fips_median(sorted_ms, 2 * count);
    for (size_t i = 0; i < count; i++)
        close += FIPS_MIN(__builtin_fabs(ms[i] - usual_ms),
                          __builtin_fabs(pairs_ms[i] - usual_ms)) < jitter_ms;
    return fips_is_refresh_period(usual_ms) && 2 * close > count;
}

struct fips_interval fips_swap_work_find(struct fips_swap_work *work,
                                         const struct fips_frame *frame,
                                         const struct fips_evidence *evidence)
{
    const struct fips_busy_intervals *busy = &evidence->busy;
    uint64_t drawn_ns = work->drawn_ns, start_ns = UINT64_MAX, end_ns = 0;
    work->drawn_ns = 0;
    work->shared_frames -= work->shared_frames > 0;
    if (work->shared_frames || evidence->lacks_gpu_time || !busy->count ||
        busy->count > FIPS_MAX_BUSY_INTERVALS)
        return (struct fips_interval){0};
    for (const struct fips_interval *it = busy->all; it < busy->all + busy->count; it++) {
        start_ns = FIPS_MIN(start_ns, it->start_ns);
        end_ns = FIPS_MAX(end_ns, it->end_ns);
    }
    work->drawn_ns = frame->counters.swap_ns ? end_ns : 0;
    uint64_t queued_ns = frame->start_ns + frame->duration_ns - frame->counters.swap_ns,
             gap_ns = fips_minus_or_zero(start_ns, drawn_ns);
    if (drawn_ns && gap_ns >= least_ns)
        work->periods_ms[work->period_count++ % FIPS_SWAP_PERIODS] =
            (double)fips_minus_or_zero(end_ns, drawn_ns) / 1e6;
    /* The display can leave a gap too: some drivers have the GPU itself wait for it, and on Wayland
     * the swap holds the frame back. Then the gap keeps filling up a usual refresh period, or is
     * longer than any resolve would be beside the drawing. */
    return drawn_ns > queued_ns && gap_ns >= least_ns && gap_ns <= frame->gpu_ns &&
                   !may_keep_a_refresh_rate(work)
               ? (struct fips_interval){.start_ns = drawn_ns, .end_ns = start_ns}
               : (struct fips_interval){0};
}
