#include "diff/noise.h"

#include <math.h>

#include "records/renderers.h"

/* On llvmpipe, one run differs from the next about as much as one block does from the next: 6% and
 * 5% over the reruns of bench/diff.py. But such a renderer shares its cores with all other
 * programs, and a run can be calm by luck. With a factor of 2, 11 reruns of 200 were called slower
 * or faster; with 3, only 5. */
static const double software_factor = 3;

/* Beyond this, what varies within a run is the scene rather than the machine. Runs of scripts/demo
 * under a changing load differ by 12%. */
static const double most_deviation = 0.15;

static double block_variance(const struct samples *capture, const struct timing *timing)
{
    return variance_of(timing->deviations, capture->weights, capture->block_count);
}

static double relative_variance(const struct samples *capture, enum total total)
{
    const struct timing *timing = &capture->totals[total];
    return timing->ms > 0 ? block_variance(capture, timing) / pow(timing_steady_ms(timing), 2) : 0;
}

/* The machine slows all rows at once, whereas a row that varies alone shows only its own work. So
 * this is the relative covariance of the rows, averaged over all pairs and weighted by their times:
 * what the variance of their sum has beyond the sum of their variances. A lone row cannot tell the
 * two apart, and then all its variance counts. */
static double common_variance(const struct samples *capture)
{
    struct timing sum = {0};
    double variances = 0, squares = 0;
    for (size_t row = 0; row < capture->series_count; row++) {
        const struct series *series = &capture->series[row];
        if (series->has_children)
            continue;
        for (size_t i = 0; i < capture->block_count; i++)
            sum.deviations[i] += series->gpu.deviations[i];
        sum.ms += timing_steady_ms(&series->gpu);
        squares += pow(timing_steady_ms(&series->gpu), 2);
        variances += block_variance(capture, &series->gpu);
    }
    double pairs = sum.ms * sum.ms - squares, whole = relative_variance(capture, TOTAL_GPU);
    return pairs > 0 ? fmax(fmin((block_variance(capture, &sum) - variances) / pairs, whole), 0)
                     : whole;
}

/* The share of the frame time for which rendering had no CPU core. A software renderer's GPU time
 * is its threads' CPU time, so any longer wait for them counts too. */
static double starved_share(const struct samples *capture, bool is_software)
{
    const struct timing *totals = capture->totals;
    double late_ms = totals[TOTAL_ACCOUNT + FIPS_PART_GPU_WAIT].ms - totals[TOTAL_GPU].ms;
    double share = (double)capture->sums.preempted_ns / (double)capture->sums.duration_ns +
                   (is_software ? fmax(late_ms, 0) / totals[TOTAL_FRAME].ms : 0);
    return isfinite(share) ? share : 0;
}

struct noise noise_find(const struct comparison *comparison)
{
    struct noise noise = {0};
    size_t count = comparison_capture_count(comparison);
    double n = (double)count, starved = 0, starved_squares = 0;
    bool has_software = false;
    for (const struct samples *it = comparison->captures; it < comparison->captures + count; it++) {
        bool is_software = fips_renderer_has(it->renderer, FIPS_QUIRK_SOFTWARE);
        has_software |= is_software;
        double factor = is_software ? software_factor : 1;
        /* Hitches move a block's mean but not its median, and are the program's own. */
        double frame = fmin(relative_variance(it, TOTAL_FRAME), relative_variance(it, TOTAL_P50));
        noise.gpu += pow(fmin(factor * sqrt(common_variance(it)), most_deviation), 2) / n;
        noise.frame += pow(fmin(factor * sqrt(frame), most_deviation), 2) / n;
        noise.busy +=
            pow(fmin(factor * sqrt(relative_variance(it, TOTAL_BUSY)), most_deviation), 2) / n;
        starved += starved_share(it, is_software);
        starved_squares += pow(starved_share(it, is_software), 2);
    }
    /* Runs that were starved to different degrees were made under different loads. */
    double load = fmax(starved_squares - starved * starved / n, 0) / (n - 1);
    noise.frame += load;
    noise.busy += load;
    noise.gpu += has_software ? load : 0;
    return noise;
}
