#include "diff/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "base/util.h"
#include "cli.h"

enum {
    INTEGRATION_STEPS = 1024,
    LEAST_DEVIATIONS = 3,  /* two values can agree by luck */
    VALUES_PER_OUTLIER = 6 /* more outliers than that are the row's nature, not accidents */
};
/* In median distances from the median; four standard deviations of normal values. */
static const double outlier_distance = 6;

/* With t = √freedom ÷ tan(angle), the density is sin(angle) to the power freedom − 1. */
static double student_t(int freedom, double risk)
{
    double half_area = sqrt(M_PI) / 2 * tgamma(freedom / 2.0) / tgamma((freedom + 1) / 2.0);
    double step = M_PI_2 / INTEGRATION_STEPS, left = risk * half_area;
    for (int i = 0; i < INTEGRATION_STEPS; i++) {
        double area = step * pow(sin((i + 0.5) * step), freedom - 1);
        if (area >= left)
            return sqrt(freedom) / tan((i + left / area) * step);
        left -= area;
    }
    return 0;
}

void confidence_init(struct confidence *confidence, double risk)
{
    for (int freedom = 0; freedom <= MAX_FREEDOM; freedom++)
        confidence->t[freedom] = student_t(FIPS_MAX(freedom, 1), risk);
}

double confidence_margin(const struct confidence *confidence, double variance, double freedom)
{
    double margin = confidence->t[(int)fmax(fmin(freedom, MAX_FREEDOM), 0)] * sqrt(variance);
    return isfinite(margin) ? margin : INFINITY;
}

double variance_of(const double *deviations, const double *weights, size_t count)
{
    double squares = 0, weight_squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += weights[i] * deviations[i] * deviations[i];
        weight_squares += weights[i] * weights[i];
    }
    return count < LEAST_DEVIATIONS ? INFINITY : squares / (1 - weight_squares);
}

double variance_of_mean(const double *deviations, const double *weights, size_t count)
{
    double covariance = 0;
    for (size_t i = 1; i < count; i++)
        covariance += weights[i] * deviations[i] * weights[i - 1] * deviations[i - 1];
    return variance_of(deviations, weights, count) / (double)count + 2 * fmax(covariance, 0);
}

static int compare_votes(const void *left, const void *right)
{
    const struct vote *a = left, *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

double weighted_median(struct vote *votes, size_t count)
{
    qsort(votes, count, sizeof *votes, compare_votes);
    double half = 0, below = 0;
    for (size_t i = 0; i < count; i++)
        half += votes[i].weight / 2;
    double rounding = half * 1e-9;
    size_t at = 0;
    for (; at + 1 < count; at++) {
        below += votes[at].weight;
        if (below > half + rounding)
            break;
        if (below >= half - rounding)
            return (votes[at].value + votes[at + 1].value) / 2;
    }
    return votes[at].value;
}

double clip_outliers(double *values, const double *weights, size_t count)
{
    if (count < VALUES_PER_OUTLIER)
        return 0;
    struct vote *votes = must(calloc(count, sizeof *votes));
    for (size_t i = 0; i < count; i++)
        votes[i] = (struct vote){values[i], 1};
    double median = weighted_median(votes, count);
    double limit = votes[count - 1 - count / VALUES_PER_OUTLIER].value, mean = 0, loss = 0;
    for (size_t i = 0; i < count; i++)
        votes[i].value = fabs(votes[i].value - median);
    limit = fmax(limit, median + outlier_distance * weighted_median(votes, count));
    free(votes);
    for (size_t i = 0; i < count; i++) {
        mean += weights[i] * values[i];
        loss += weights[i] * fmax(values[i] - limit, 0);
    }
    if (loss > mean / 2)
        return 0;
    for (size_t i = 0; i < count; i++)
        values[i] = fmin(values[i], limit);
    return loss;
}

void centre_values(double *values, const double *weights, size_t count)
{
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += weights[i] * values[i];
    for (size_t i = 0; i < count; i++)
        values[i] -= mean;
}
