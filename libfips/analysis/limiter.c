#include "analysis/limiter.h"

#include <stdlib.h>

#include "base/util.h"

/* Changes count up to this, so that no hitch decides. It lets whole milliseconds of sleep through.
 */
static const int64_t most_change_us = 2000;
static const double least_offset_share = 0.5, least_standard_errors = 4;

static int64_t capped(int64_t us)
{
    return FIPS_MAX(FIPS_MIN(us, most_change_us), -most_change_us);
}

struct fips_limiter_sums fips_limiter_follow(struct fips_limiter_history *history,
                                             const struct fips_frame *frame)
{
    int64_t sleep_us = (int64_t)(fips_frame_rest_ns(frame) / 1000),
            work_us = (int64_t)(fips_frame_active_ns(frame) / 1000) - sleep_us;
    bool follows = frame->number > 1 && frame->number == history->next_number && !frame->idle_ns;
    int64_t work_changes_us[] = {follows ? capped(work_us - history->work_us) : 0,
                                 follows ? history->work_change_us : 0};
    int64_t sleep_change_us = follows ? capped(sleep_us - history->sleep_us) : 0;
    *history =
        (struct fips_limiter_history){frame->number + 1, sleep_us, work_us, *work_changes_us};

    struct fips_limiter_sums sums = {.work = (uint64_t)llabs(*work_changes_us)};
    for (int lag = 0; lag < FIPS_LIMITER_LAGS; lag++) {
        int64_t us = sleep_change_us * ((work_changes_us[lag] < 0) - (work_changes_us[lag] > 0));
        sums.offset[lag] = (uint64_t)us;
        sums.offset_squares[lag] = (uint64_t)(us * us);
    }
    return sums;
}

void fips_limiter_add(struct fips_limiter_sums *sum, const struct fips_limiter_sums *more)
{
    sum->work += more->work;
    for (int lag = 0; lag < FIPS_LIMITER_LAGS; lag++) {
        sum->offset[lag] += more->offset[lag];
        sum->offset_squares[lag] += more->offset_squares[lag];
    }
}

bool fips_limiter_is_evident(const struct fips_limiter_sums *sums)
{
    bool is_evident = false;
    for (int lag = 0; lag < FIPS_LIMITER_LAGS; lag++) {
        double offset = (double)(int64_t)sums->offset[lag];
        is_evident |= offset > least_offset_share * (double)sums->work &&
                      offset * offset > least_standard_errors * least_standard_errors *
                                            (double)sums->offset_squares[lag];
    }
    return is_evident;
}

bool fips_limiter_is_ruled_out(const struct fips_limiter_sums *sums, uint64_t frames)
{
    const double least_change_us = 500, most_offset_share = 0.1;
    bool is_ruled_out = (double)sums->work >= least_change_us * (double)frames;
    for (int lag = 0; lag < FIPS_LIMITER_LAGS; lag++)
        is_ruled_out &= (double)(int64_t)sums->offset[lag] +
                            2 * __builtin_sqrt((double)sums->offset_squares[lag]) <
                        most_offset_share * (double)sums->work;
    return is_ruled_out;
}
