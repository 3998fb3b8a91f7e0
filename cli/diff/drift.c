#include "diff/drift.h"

#include <math.h>
#include <stdlib.h>

#include "cli.h"

/* Shares of the GPU time. Tiny rows are too noisy to vote. A vote is capped so that one large row
 * is not taken for the machine (test_a_dominant_row_is_not_taken_for_the_drift). */
static const double least_voter = 0.005, largest_vote = 0.1, least_reference = 0.1;
/* A row with more or fewer calls beyond this does other work. */
static const double most_calls_change = 0.05;
/* Under half of a 25% change, so that two rows which are that far apart do not agree. */
static const double agreement = 0.1;

/* A row votes if it is the same code, called as often, in every capture. */
static struct vote vote_of(const struct comparison *comparison, const struct row *row)
{
    /* Hundreds of small draws may be all that stood still. */
    bool votes = row->is_measured && !row->has_children && !row_is_edited(row) &&
                 (row->share >= least_voter || comparison->by == FIPS_BY_DRAW) &&
                 fabs(log(row->calls[AFTER] / row->calls[BEFORE])) <= most_calls_change;
    for (size_t i = 0; i < comparison_capture_count(comparison); i++)
        votes = votes && row->series[i] && row->series[i]->gpu.ms > 0;
    if (!votes)
        return (struct vote){0};
    struct timing *timings = timings_of_row(comparison, row);
    double value = timings_compare(timings, NULL, comparison, 0).value;
    free(timings);
    return (struct vote){value, fmin(row->share, largest_vote)};
}

static bool agrees(struct vote vote, double centre)
{
    return vote.weight > 0 && fabs(vote.value - centre) <= agreement;
}

/* The median, if most votes agree with it. Otherwise much has changed, and only rows that stood
 * still say anything about the machine. */
static double find_centre(const struct comparison *comparison)
{
    struct vote *votes = must(calloc(comparison->row_count + 1, sizeof *votes));
    size_t count = 0;
    for (size_t i = 0; i < comparison->row_count; i++) {
        votes[count] = vote_of(comparison, &comparison->rows[i]);
        count += votes[count].weight > 0;
    }
    double median = count ? weighted_median(votes, count) : 0, lead = 0;
    for (size_t i = 0; i < count; i++)
        lead += agrees(votes[i], median) ? votes[i].weight : -votes[i].weight;
    free(votes);
    return lead > least_voter ? median : 0;
}

struct drift drift_find(const struct comparison *comparison)
{
    struct drift drift = {.reference = timings_of_row(comparison, NULL),
                          .members = must(calloc(comparison->row_count + 1, sizeof(bool)))};
    double centre = find_centre(comparison), share = 0;
    for (size_t i = 0; i < comparison->row_count; i++) {
        const struct row *row = &comparison->rows[i];
        if (!agrees(vote_of(comparison, row), centre))
            continue;
        drift.members[i] = true;
        drift.member_count++;
        timings_add(drift.reference, comparison, row, 1);
        share += row->share;
    }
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
