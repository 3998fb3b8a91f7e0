/* Compares the time of each sampled function. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "diff/noise.h"
#include "diff/timings.h"

enum {
    LEAST_SAMPLES = 10 /* then none at all on the other side is no chance */
};
static const double usual_risk = 0.05, least_frame_share = 0.01;

static const struct function_series *series_in(const struct samples *capture, uint64_t key)
{
    for (size_t i = 0; i < capture->function_count; i++)
        if (capture->functions[i].key == key)
            return &capture->functions[i];
    return NULL;
}

static bool is_large(const struct samples *capture, const struct function_series *series)
{
    return series && series->samples >= LEAST_SAMPLES &&
           series->cpu.ms >= least_frame_share * capture->totals[TOTAL_FRAME].ms;
}

static struct figure measure(const struct comparison *comparison,
                             const struct confidence *confidence, double noise, uint64_t key)
{
    struct timing *timings = timings_of_row(comparison, NULL);
    double sample_ms[SIDE_COUNT] = {0};
    for (size_t i = 0; i < comparison_capture_count(comparison); i++) {
        const struct function_series *series = series_in(&comparison->captures[i], key);
        timings[i] = series ? series->cpu : timings[i];
        sample_ms[comparison_side(comparison, i)] = comparison->captures[i].sample_ms;
    }
    struct figure figure = {0};
    timings_mean_ms(timings, comparison, figure.ms);
    enum side larger = figure.ms[AFTER] > figure.ms[BEFORE] ? AFTER : BEFORE;
    if (figure.ms[!larger] > 0) {
        struct log_ratio ratio = timings_compare(timings, NULL, comparison, noise);
        double margin = confidence_margin(confidence, ratio.variance, ratio.freedom);
        figure.change =
            (struct change){true, ratio.value, ratio.value - margin, ratio.value + margin};
        figure.verdict = verdict_of_change(figure.change);
    } else if (figure.ms[larger] >= LEAST_SAMPLES * sample_ms[!larger]) {
        figure.verdict = larger == AFTER ? VERDICT_ADDED : VERDICT_REMOVED;
    }
    free(timings);
    return figure;
}

static int compare_rows(const void *left, const void *right)
{
    const struct function_row *a = left, *b = right;
    double lead =
        fabs(b->cpu.ms[AFTER] - b->cpu.ms[BEFORE]) - fabs(a->cpu.ms[AFTER] - a->cpu.ms[BEFORE]);
    return lead != 0 ? (lead > 0) - (lead < 0) : strcmp(a->name, b->name);
}

void comparison_compare_functions(struct comparison *comparison)
{
    const struct samples *end = comparison->captures + comparison_capture_count(comparison);
    struct fips_map large = {0}; /* key -> a series */
    for (const struct samples *it = comparison->captures; it < end; it++)
        if (it->sample_ms <= 0)
            return;
    for (const struct samples *it = comparison->captures; it < end; it++)
        for (size_t i = 0; i < it->function_count; i++)
            if (is_large(it, &it->functions[i]))
                must_succeed(
                    fips_map_put(&large, it->functions[i].key, (uintptr_t)&it->functions[i]));
    struct confidence confidence;
    confidence_init(&confidence, usual_risk / (double)FIPS_MAX(large.count, 1));
    double noise = noise_find(comparison).busy;
    comparison->functions = must(calloc(large.count + 1, sizeof *comparison->functions));
    for (size_t i = 0; i < large.capacity; i++) {
        const struct function_series *series = (const void *)large.entries[i].value;
        if (series)
            comparison->functions[comparison->function_count++] = (struct function_row){
                series->name, measure(comparison, &confidence, noise, series->key)};
    }
    qsort(comparison->functions, comparison->function_count, sizeof *comparison->functions,
          compare_rows);
    fips_map_clear(&large, NULL);
}
