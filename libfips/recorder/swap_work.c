#include "recorder/swap_work.h"

#include "base/clock.h"
#include "records/displays.h"

enum {
    FRAMES_AFTER_SHARING = 128, /* more than may await their results */
    EVEN_FRAMES_OF_VSYNC = 6    /* fewer in a row come by chance */
};
/* Starting a batch takes the GPU some tens of microseconds, which deserve no row. */
static const uint64_t least_ns = 100 * FIPS_US;

void fips_swap_work_see_context(struct fips_swap_work *work, const void *context)
{
    if (work->context && work->context != context)
        work->shared_frames = FRAMES_AFTER_SHARING;
    work->context = context;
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
    /* Some drivers have the GPU itself wait for the display. Then the gap keeps filling up a usual
     * refresh period, or is longer than any resolve would be beside the drawing. */
    if (drawn_ns && !fips_is_refresh_period((double)fips_minus_or_zero(end_ns, drawn_ns) / 1e6))
        work->uneven_frames = EVEN_FRAMES_OF_VSYNC;
    else
        work->uneven_frames -= work->uneven_frames > 0;
    bool may_be_vsync = !work->uneven_frames || gap_ns > frame->gpu_ns;
    return drawn_ns > queued_ns && gap_ns >= least_ns && !may_be_vsync
               ? (struct fips_interval){.start_ns = drawn_ns, .end_ns = start_ns}
               : (struct fips_interval){0};
}
