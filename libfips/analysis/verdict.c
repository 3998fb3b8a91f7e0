#include "analysis/verdict.h"

#include "analysis/run.h"
#include "records/displays.h"
#include "records/renderers.h"

const char *const fips_limit_words[] = {"unknown", "gpu",     "program", "driver",
                                        "sleep",   "display", NULL};

/* Shares of the frame. A part of `most` is the limit by itself. A wait that holds frames to a
 * rate is the limit however small, if it is `some`: less work would only lengthen it. */
static const double most = 0.6, large = 0.25, some = 0.1;
static const double busy = 0.85, saturated = 0.95, highest_rate_hz = 500;

const char *fips_bound_word(enum fips_limit limit)
{
    static const char *const words[] = {"unknown", "gpu", "cpu", "cpu", "cpu", "presentation"};
    return words[limit];
}

/* Vsync and limiters make frames even. */
static bool is_even(const struct fips_summary *summary)
{
    return summary->frame_ms.p90 <= 1.1 * summary->frame_ms.p50;
}

/* Whether less work would only lengthen this wait. With a GPU that is idle and a driver that is not
 * behind, a large or an even wait in GL is for the display, whatever its rate. But a sleep, or a
 * software renderer's copy to the display server, may as well be of fixed length. */
static bool is_pacing(const struct fips_summary *summary, enum fips_account_part wait)
{
    bool may_be_fixed =
        wait == FIPS_PART_SLEEP || fips_renderer_has(summary->renderer, FIPS_QUIRK_SOFTWARE);
    if (fips_limiter_is_evident(&summary->sums.limiter))
        return true;
    if (may_be_fixed)
        return is_even(summary) && fips_is_refresh_period(summary->frame_ms.p50);
    return is_even(summary) || summary->account_ms[wait] >= large * summary->frame_ms.mean;
}

bool fips_may_be_vsync(const struct fips_summary *summary)
{
    return summary->frame_ms.p50 >= 1000 / highest_rate_hz &&
           (is_even(summary) || is_pacing(summary, FIPS_PART_DISPLAY_WAIT));
}

bool fips_driver_thread_is_limit(const struct fips_summary *summary)
{
    const double *ms = summary->account_ms;
    return summary->driver_thread_ms >= busy * (summary->frame_ms.mean - ms[FIPS_PART_FIPS]) &&
           summary->driver_thread_ms > ms[FIPS_PART_PROGRAM];
}

static const char *missing_evidence(const struct fips_summary *summary)
{
    if (summary->frame_end < FIPS_END_FLUSH)
        return "no frame ends were seen; mark them with FIPS_FRAME_END()";
    if (summary->steady_frames < FIPS_LEAST_SCENE_FRAMES)
        return "too few frames; run longer";
    if (!summary->has_account)
        return "this capture has no frame accounts; record it again";
    if (summary->account_ms[FIPS_PART_FIPS] > summary->frame_ms.mean / 2)
        return "fips itself took most of the time; time less";
    return NULL;
}

/* A driver that spins for a full queue, a little in each draw, looks like one that feeds the GPU in
 * many small batches. */
static bool may_be_spinning(const struct fips_summary *summary)
{
    double frame_ms = summary->frame_ms.mean - summary->account_ms[FIPS_PART_FIPS];
    return summary->method != FIPS_METHOD_SERIAL && summary->whole_gpu_ms >= saturated * frame_ms &&
           summary->account_ms[FIPS_PART_DRIVER] > summary->account_ms[FIPS_PART_PROGRAM];
}

enum fips_limit fips_limit_find(const struct fips_summary *summary)
{
    const double *ms = summary->account_ms;
    double frame_ms = summary->frame_ms.mean - ms[FIPS_PART_FIPS], share[FIPS_PART_COUNT];
    if (missing_evidence(summary) || frame_ms <= 0)
        return FIPS_LIMIT_UNKNOWN;
    for (int part = 0; part < FIPS_PART_COUNT; part++)
        share[part] = ms[part] / frame_ms;

    /* A GPU that never rests is the limit even if the program seldom has to wait. But timestamps
     * also count the gaps in which it starves, so without any wait they prove nothing. A software
     * renderer's time is read from its threads' clocks, and includes the driver's part. */
    bool by_threads = summary->method == FIPS_METHOD_SERIAL;
    double gpu_load = (summary->whole_gpu_ms - (by_threads ? ms[FIPS_PART_DRIVER] : 0)) / frame_ms;
    double wait = share[FIPS_PART_GPU_WAIT];
    if (gpu_load >= saturated && (wait + share[FIPS_PART_DISPLAY_WAIT] >= some / 3 || by_threads))
        return FIPS_LIMIT_GPU;
    enum fips_account_part idle = share[FIPS_PART_SLEEP] > share[FIPS_PART_DISPLAY_WAIT]
                                      ? FIPS_PART_SLEEP
                                      : FIPS_PART_DISPLAY_WAIT;
    if (fips_driver_thread_is_limit(summary))
        return FIPS_LIMIT_DRIVER;
    if (share[idle] >= (is_pacing(summary, idle) ? some : most))
        return idle == FIPS_PART_SLEEP ? FIPS_LIMIT_SLEEP : FIPS_LIMIT_DISPLAY;
    if (wait >= most || (gpu_load >= busy && wait >= 1 - busy))
        return FIPS_LIMIT_GPU;
    if (may_be_spinning(summary))
        return FIPS_LIMIT_UNKNOWN;
    if (share[FIPS_PART_PROGRAM] + share[FIPS_PART_DRIVER] >= most)
        return share[FIPS_PART_DRIVER] > share[FIPS_PART_PROGRAM] ? FIPS_LIMIT_DRIVER
                                                                  : FIPS_LIMIT_PROGRAM;
    return FIPS_LIMIT_UNKNOWN;
}

bool fips_parts_take_turns(const struct fips_summary *summary)
{
    return summary->limit == FIPS_LIMIT_UNKNOWN && !missing_evidence(summary) &&
           !may_be_spinning(summary);
}

void fips_limit_describe(const struct fips_summary *summary, struct fips_text *text)
{
    static const char *const limits[] = {
        [FIPS_LIMIT_UNKNOWN] = "no single limit: the parts below take turns",
        [FIPS_LIMIT_GPU] = "limited by the GPU",
        [FIPS_LIMIT_PROGRAM] = "limited by the program's own CPU time",
        [FIPS_LIMIT_DRIVER] = "limited by CPU time in the driver",
        [FIPS_LIMIT_SLEEP] = "limited by sleep (a frame limiter, or another thread)",
        [FIPS_LIMIT_DISPLAY] = "limited by the display"};
    if (missing_evidence(summary))
        fips_text_format(text, "limit unknown: %s", missing_evidence(summary));
    else if (summary->limit == FIPS_LIMIT_UNKNOWN && may_be_spinning(summary))
        fips_text_add(text, "limit unknown: the GPU or the driver; --method serial would tell");
    else
        fips_text_add(text, limits[summary->limit]);
    if (summary->limit == FIPS_LIMIT_DISPLAY)
        fips_text_add(text, fips_may_be_vsync(summary) ? " (vsync)"
                                                       : " (waits in GL, with the GPU idle)");
}
