#include "recorder/stalls.h"

#include <string.h>

#include "base/statistics.h"

enum {
    /* Mesa keeps one frame in flight beside the one being drawn, and a swap chain up to two more.
     */
    QUEUED_FRAMES = 3
};

/* A median would flip where stalls make frames long and short by turns. */
static double usual(const struct fips_stalls *stalls, const double *recent)
{
    double values[FIPS_STALL_MEMORY_FRAMES];
    memcpy(values, recent, sizeof values);
    return fips_interquartile_mean(values, FIPS_MIN(stalls->frames, FIPS_COUNT(values)));
}

static void move_wait(struct fips_stalls *stalls, struct fips_frame *frame, double wait_ns)
{
    double excess_ns = wait_ns - usual(stalls, stalls->waits_ns);
    double moved_ns = FIPS_MAX(FIPS_MIN(excess_ns, stalls->reach_ns), -stalls->early_ns);
    if (moved_ns > 0) {
        frame->early_wait_ns = (uint64_t)moved_ns;
        stalls->reach_ns -= moved_ns;
    } else {
        frame->spared_wait_ns = (uint64_t)-moved_ns;
    }
    stalls->early_ns = --stalls->frames_left ? stalls->early_ns + moved_ns : 0;
}

FIPS_EACH_FRAME void fips_stalls_settle(struct fips_stalls *stalls, struct fips_frame *frame,
                                        const struct fips_costs *costs)
{
    if (!frame->number)
        return;
    /* The serial method knows how much of the last frame's work its first drain caught. */
    if (stalls->frames && (costs->stalls || costs->spill_ns)) {
        stalls->frames_left = 1 + QUEUED_FRAMES;
        stalls->reach_ns = costs->stalls
                               ? (double)frame->account[FIPS_PART_FIPS] +
                                     QUEUED_FRAMES * usual(stalls, stalls->durations_ns)
                               : (double)FIPS_MIN(costs->spill_ns, costs->drained_work_ns);
    }
    double wait_ns =
        (double)(frame->account[FIPS_PART_GPU_WAIT] + frame->account[FIPS_PART_DISPLAY_WAIT]);
    if (stalls->frames_left)
        move_wait(stalls, frame, wait_ns);
    if (!costs->stalls && costs->spill_ns)
        stalls->reach_ns = 0;
    size_t at = stalls->frames++ % FIPS_STALL_MEMORY_FRAMES;
    stalls->durations_ns[at] = (double)frame->duration_ns;
    stalls->waits_ns[at] = wait_ns;
}
