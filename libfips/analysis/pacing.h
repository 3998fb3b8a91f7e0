/* Whether frames keep to a deadline, which one, and how well. */
#pragma once

#include "analysis/summary.h"

/* Ends with NULL. */
extern const char *const fips_pacing_words[];

/* The period that the frames with time to spare keep, in milliseconds. 0 if there are too few. */
double fips_pacing_period(const struct fips_frame_times *times);

/* Whether most of those frames are close to it. */
bool fips_pacing_is_even(const struct fips_frame_times *times, double period_ms);

/* Whether a tenth of the frames take half of it. */
bool fips_pacing_shows_half(const struct fips_frame_times *times, double period_ms);

/* Whether programs are commonly held to that period, by a display, a video or a limiter. */
bool fips_pacing_is_usual(double period_ms);

/* Sets the missed frames and the time to spare, for the pacing's period. `beside_ms` is the most
 * that anything beside the render thread is busy for. */
void fips_pacing_judge(struct fips_pacing *pacing, const struct fips_frame_times *times,
                       double beside_ms);
