#include "diff/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/keys.h"
#include "cli.h"

enum {
    ENOUGH_TIMED_FRAMES = 20
};
static const double most_length_ratio = 2, most_left_out = 0.25;

const char *const verdict_words[] = {"inconclusive", "unchanged", "slower",  "faster",
                                     "mixed",        "added",     "removed", "unmeasured"};
const char *const matched_by_words[] = {NULL, "op", "label", "hash", "link_order", "draw"};
const char *const gate_words[] = {NULL, "passed", "inconclusive", "failed"};
const char *const stop_words[] = {NULL, "sure", "time_limit", "run_limit", "interrupted"};
static const char *const stop_warnings[] = {
    [STOP_TIME_LIMIT] = "the time limit passed before the result was sure; raise --time-limit",
    [STOP_RUN_LIMIT] = "the result was not sure after the most runs; make each run longer",
    [STOP_INTERRUPTED] = "interrupted; only the finished runs are compared"};

struct side_totals side_totals(const struct comparison *comparison, enum side side)
{
    size_t count = comparison->counts[side];
    struct side_totals totals = {.first = comparison->captures +
                                          (side == BEFORE ? 0 : comparison->counts[BEFORE]),
                                 .low_fps = 1000 / comparison->totals[TOTAL_SLOWEST].ms[side]};
    for (const struct samples *it = totals.first; it < totals.first + count; it++) {
        totals.frames += it->sums.frames;
        totals.timed_frames += it->sums.timed_frames;
        totals.hitches += it->hitches;
        if (!totals.worst_hitch && *it->worst_hitch)
            totals.worst_hitch = it->worst_hitch;
        for (int i = 0; i < FIPS_COUNTER_COUNT; i++)
            totals.counters[i] += (double)it->sums.counters.all[i] /
                                  (double)FIPS_MAX(it->sums.frames, 1) / (double)count;
    }
    return totals;
}

struct warnings warnings_find(const struct comparison *comparison)
{
    const struct samples *first = comparison->captures;
    const struct samples *other_renderer = NULL, *other_method = NULL;
    bool differ_in_length = false, has_few_frames = false, lacks_key = false, leaves_much = false,
         differ_in_kind = false;
    for (const struct samples *it = first; it < first + comparison_capture_count(comparison);
         it++) {
        other_renderer = strcmp(it->renderer, first->renderer) != 0 ? it : other_renderer;
        other_method = it->method != first->method ? it : other_method;
        differ_in_length |= fabs(log((double)it->sums.frames / (double)first->sums.frames)) >
                            log(most_length_ratio);
        has_few_frames |= it->sums.timed_frames < ENOUGH_TIMED_FRAMES;
        lacks_key |= !it->has_key;
        leaves_much |= it->selection.left_out > most_left_out;
        differ_in_kind |= it->has_account != first->has_account;
    }
    struct warnings warnings = {0};
    if (stop_warnings[comparison->stop])
        warnings.all[warnings.count++] = format_string("%s", stop_warnings[comparison->stop]);
    if (other_renderer)
        warnings.all[warnings.count++] = format_string("the renderers differ: %s and %s",
                                                       first->renderer, other_renderer->renderer);
    if (other_method)
        warnings.all[warnings.count++] =
            format_string("the timing methods differ: %s and %s", fips_method_words[first->method],
                          fips_method_words[other_method->method]);
    if (differ_in_length)
        warnings.all[warnings.count++] =
            format_string("the runs differ in length; match them with --start and --end");
    if (has_few_frames)
        warnings.all[warnings.count++] =
            format_string("a capture has under %d timed frames; run longer or raise --overhead",
                          ENOUGH_TIMED_FRAMES);
    if (differ_in_kind)
        warnings.all[warnings.count++] =
            format_string("only some captures have frame accounts; record the others again");
    if (leaves_much)
        warnings.all[warnings.count++] =
            format_string("only the main scenes are compared; --scene all has the others too");
    if (lacks_key && comparison->by < FIPS_KEY_COUNT && fips_keys[comparison->by].absence_note)
        warnings.all[warnings.count++] =
            format_string("%s", fips_keys[comparison->by].absence_note);
    return warnings;
}

void warnings_free(struct warnings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        free(warnings->all[i]);
}
