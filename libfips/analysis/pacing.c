#include "analysis/pacing.h"

#include <math.h>

#include "analysis/run.h"
#include "records/displays.h"

const char *const fips_pacing_words[] = {"none", "vsync", "limiter", "events", NULL};

/* A limiter that sleeps for what is left of a frame wakes late, and so runs about 1% slow. */
static const double rate_tolerance = 0.015;

/* Film on a 60 Hz display alternates between two lengths, one and a half times apart. */
static uint64_t count_on_time(const struct fips_histogram *slack, double *sum_ns)
{
    double median_ns = fips_histogram_percentile(slack, 0.5);
    return fips_histogram_between(slack, median_ns / 1.6, 1.6 * median_ns, sum_ns);
}

double fips_pacing_period(const struct fips_frame_times *times)
{
    double sum_ns;
    double median_ns = fips_histogram_percentile(&times->slack, 0.5);
    uint64_t count =
        fips_pacing_is_even(times, median_ns / 1e6)
            ? fips_histogram_between(&times->slack, median_ns / 1.25, 1.25 * median_ns, &sum_ns)
            : count_on_time(&times->slack, &sum_ns);
    if (count < FIPS_LEAST_SCENE_FRAMES || count < times->all.count / 10)
        return 0;
    return sum_ns / (double)count / 1e6;
}

bool fips_pacing_is_even(const struct fips_frame_times *times, double period_ms)
{
    double sum_ns, ns = period_ms * 1e6;
    return 3 * fips_histogram_between(&times->slack, 0.9 * ns, 1.1 * ns, &sum_ns) >=
           2 * count_on_time(&times->slack, &sum_ns);
}

bool fips_pacing_shows_half(const struct fips_frame_times *times, double period_ms)
{
    double sum_ns, ns = period_ms * 1e6 / 2;
    return fips_histogram_between(&times->all, 0.9 * ns, 1.1 * ns, &sum_ns) >=
           times->all.count / 10 + 1;
}

bool fips_pacing_is_usual(double period_ms)
{
    /* Those of video, and of limiters that count whole milliseconds, are no display's. */
    static const double rates[] = {10, 12, 15, 20,          24,          25, 1000 / 33.0,
                                   40, 45, 48, 1000 / 17.0, 1000 / 16.0, 72, 125};
    bool is_usual = fips_is_refresh_period(period_ms) ||
                    fips_is_refresh_period(period_ms * (1 - rate_tolerance / 2));
    for (size_t i = 0; i < FIPS_COUNT(rates); i++)
        is_usual |= fabs(period_ms * rates[i] / 1000 - 1) < rate_tolerance / 2;
    return is_usual;
}

void fips_pacing_judge(struct fips_pacing *pacing, const struct fips_frame_times *times,
                       double beside_ms)
{
    double period_ns = pacing->period_ms * 1e6, late_ns = (1 + 2 * rate_tolerance) * period_ns,
           sum_ns;
    /* Where the rate holds, a frame that slept is late only if a viewer could tell. Otherwise the
     * jitter of timers and of the work after them would count. */
    uint64_t count = fips_histogram_between(&times->all, 0, 1.5 * late_ns, &sum_ns);
    bool holds = count && sum_ns / (double)count <= late_ns;
    pacing->missed_frames = FIPS_MAX(
        fips_histogram_between(&times->all, holds ? 1.5 * period_ns : late_ns, INFINITY, &sum_ns),
        fips_histogram_between(&times->busy, late_ns, INFINITY, &sum_ns));
    pacing->missed_share = (double)pacing->missed_frames / (double)FIPS_MAX(times->all.count, 1);
    pacing->spare_ms =
        pacing->period_ms - FIPS_MAX(fips_histogram_percentile(&times->busy, 0.5) / 1e6, beside_ms);
}
