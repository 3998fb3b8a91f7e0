#include "diff/drift.h"

#include <math.h>
#include <stdlib.h>

#include "cli.h"

/* Shares of the GPU time. A vote is capped so that one large row cannot pass for the machine. */
static const double least_voter = 0.005, largest_vote = 0.1, least_reference = 0.1;
static const double most_calls_change = 0.05;
/* A member is within three standard deviations of the median, or this close in any case. */
static const double agreement = 0.06;
static const double deviation_per_median_distance = 1.4826;

static double share_of(const struct comparison *comparison, const struct row *row)
{
    return row->gpu.ms[BEFORE] / comparison->gpu.ms[BEFORE];
}

/* A row votes if it is the same code, called as often, in every capture. */
static struct vote vote_of(const struct comparison *comparison, const struct row *row,
                           enum estimator estimator)
{
    bool votes = row->is_measured && !row_is_edited(row) &&
                 share_of(comparison, row) >= least_voter &&
                 fabs(row->calls[AFTER] / row->calls[BEFORE] - 1) <= most_calls_change;
    for (size_t i = 0; i < comparison_capture_count(comparison); i++)
        votes = votes && row->series[i];
    if (!votes)
        return (struct vote){0};
    struct level *levels = levels_create(comparison);
    levels_add(levels, comparison, row, estimator, 1);
    for (size_t i = 0; i < comparison_capture_count(comparison); i++)
        votes = votes && levels[i].ms > 0 && levels[i].blind == 0;
    double value = levels_contrast(levels, NULL, comparison, 0).value;
    free(levels);
    return (struct vote){value, votes ? fmin(share_of(comparison, row), largest_vote) : 0};
}

/* The median of the votes, or with `centre` that of their distances from it. 0 without any. */
static double median_vote(const struct vote *votes, size_t count, const double *centre)
{
    struct vote *cast = must(calloc(count + 1, sizeof *cast));
    size_t cast_count = 0;
    for (const struct vote *vote = votes; vote < votes + count; vote++)
        if (vote->weight > 0)
            cast[cast_count++] =
                (struct vote){centre ? fabs(vote->value - *centre) : vote->value, vote->weight};
    double median = cast_count ? weighted_median(cast, cast_count) : 0;
    free(cast);
    return median;
}

/* Among few voters, one that changed shifts the median and widens the scatter enough to hide in
 * it. So the farthest loses its vote if all the others, at least three, agree against it. */
static void drop_lone_dissenter(struct vote *votes, size_t count)
{
    double voters = 0, sum = 0, squares = 0;
    for (const struct vote *vote = votes; vote < votes + count; vote++) {
        if (vote->weight > 0) {
            voters++;
            sum += vote->value;
            squares += vote->value * vote->value;
        }
    }
    if (voters < 4)
        return;
    struct vote *farthest = NULL;
    for (struct vote *vote = votes; vote < votes + count; vote++)
        if (vote->weight > 0 &&
            (!farthest || fabs(vote->value - sum / voters) > fabs(farthest->value - sum / voters)))
            farthest = vote;
    if (!farthest)
        return;
    double others = voters - 1, mean = (sum - farthest->value) / others;
    double variance = (squares - pow(farthest->value, 2) - others * mean * mean) / (others - 1);
    if (fabs(farthest->value - mean) > fmax(3 * sqrt(fmax(variance, 0)), agreement))
        farthest->weight = 0;
}

struct drift drift_find(const struct comparison *comparison, enum estimator estimator)
{
    size_t count = comparison->row_count;
    struct vote *votes = must(calloc(count + 1, sizeof *votes));
    for (size_t i = 0; i < count; i++)
        votes[i] = vote_of(comparison, &comparison->rows[i], estimator);
    drop_lone_dissenter(votes, count);
    double centre = median_vote(votes, count, NULL), share = 0;
    struct drift drift = {.reference = levels_create(comparison),
                          .members = must(calloc(count + 1, sizeof *drift.members)),
                          .scatter =
                              deviation_per_median_distance * median_vote(votes, count, &centre)};
    for (size_t i = 0; i < count; i++) {
        if (votes[i].weight == 0 ||
            fabs(votes[i].value - centre) > fmax(3 * drift.scatter, agreement))
            continue;
        drift.members[i] = true;
        drift.member_count++;
        share += share_of(comparison, &comparison->rows[i]);
        levels_add(drift.reference, comparison, &comparison->rows[i], estimator, 1);
    }
    free(votes);
    if (share < least_reference) {
        free(drift.reference);
        drift.reference = NULL;
    }
    return drift;
}

void drift_free(struct drift *drift)
{
    free(drift->reference);
    free(drift->members);
}
