/* Tells a frame limiter or vsync from a wait of fixed length: it waits less when a frame has more
 * work. Both count as sleep here. */
#pragma once

#include "records/frame.h"

enum {
    FIPS_LIMITER_LAGS = 2 /* it may sleep before the swap, or after it and so in the next frame */
};

/* Over changes from one frame to the next, in microseconds. Work is all that is not sleep. */
struct fips_limiter_sums {
    uint64_t work;                      /* its change, either way */
    uint64_t offset[FIPS_LIMITER_LAGS]; /* sleep's change against that; it wraps if negative */
    uint64_t offset_squares[FIPS_LIMITER_LAGS];
};

struct fips_limiter_history {
    uint64_t next_number;
    int64_t sleep_us, work_us, work_change_us;
};

static inline uint64_t fips_frame_rest_ns(const struct fips_frame *frame)
{
    return frame->account[FIPS_PART_SLEEP] + frame->account[FIPS_PART_DISPLAY_WAIT];
}

/* Adds the frame to the history, and returns what it adds to the sums. */
struct fips_limiter_sums fips_limiter_follow(struct fips_limiter_history *history,
                                             const struct fips_frame *frame);

void fips_limiter_add(struct fips_limiter_sums *sum, const struct fips_limiter_sums *more);

bool fips_limiter_is_evident(const struct fips_limiter_sums *sums);

/* Whether the work of those frames has varied enough to show a limiter, even one that counts whole
 * milliseconds, and has shown none. */
bool fips_limiter_is_ruled_out(const struct fips_limiter_sums *sums, uint64_t frames);
