#include "diff/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

enum {
    ENOUGH_TIMED_FRAMES = 20
};
static const double most_length_ratio = 2;

const char *const verdict_words[] = {"inconclusive", "unchanged", "slower",  "faster",
                                     "mixed",        "added",     "removed", "unmeasured"};
const char *const matched_by_words[] = {NULL, "op", "label", "hash", "link_order"};

static const char *why_inconclusive(const struct comparison *comparison)
{
    if (!comparison->gpu.change.is_known)
        return "one side has no GPU time after start-up";
    if (!comparison->drift.is_known)
        return "no unchanged rows show the machine's drift; add captures";
    if (comparison->gpu_net.verdict == VERDICT_INCONCLUSIVE)
        return "too noisy to tell; time more frames or add captures";
    return "all rows moved together, as on a busy machine; add captures";
}

const char *verdict_explanation(const struct comparison *comparison)
{
    bool in_total = comparison->gpu.verdict == comparison->verdict;
    bool net = comparison->gpu_net.verdict == comparison->verdict;
    switch (comparison->verdict) {
    case VERDICT_UNCHANGED:
        return "the GPU time is within 10%, and no row that matters moved";
    case VERDICT_SLOWER:
        return in_total ? "the GPU time rose by more than runs differ"
               : net    ? "the GPU time rose against the drift"
                        : "some rows rose against the drift";
    case VERDICT_FASTER:
        return in_total ? "the GPU time fell by more than runs differ"
               : net    ? "the GPU time fell against the drift"
                        : "some rows fell against the drift";
    case VERDICT_MIXED:
        return "some rows rose and others fell";
    default:
        return why_inconclusive(comparison);
    }
}

struct side_totals side_totals(const struct comparison *comparison, enum side side)
{
    struct side_totals totals = {0};
    for (size_t i = 0; i < comparison_capture_count(comparison); i++) {
        if (comparison_side(comparison, i) == side) {
            totals.frames += comparison->captures[i].frames;
            totals.timed_frames += comparison->captures[i].timed_frames;
        }
    }
    return totals;
}

struct warnings warnings_find(const struct comparison *comparison)
{
    const struct samples *first = comparison->captures;
    const struct samples *other_renderer = NULL, *other_method = NULL;
    bool differ_in_length = false, has_few_frames = false;
    for (const struct samples *it = first; it < first + comparison_capture_count(comparison);
         it++) {
        other_renderer = strcmp(it->renderer, first->renderer) != 0 ? it : other_renderer;
        other_method = it->method != first->method ? it : other_method;
        differ_in_length |=
            fabs(log((double)it->frames / (double)first->frames)) > log(most_length_ratio);
        has_few_frames |= it->timed_frames < ENOUGH_TIMED_FRAMES;
    }
    struct warnings warnings = {0};
    if (other_renderer)
        warnings.all[warnings.count++] = format_string("the renderers differ: %s and %s",
                                                       first->renderer, other_renderer->renderer);
    if (other_method)
        warnings.all[warnings.count++] =
            format_string("the timing methods differ: %s and %s", fips_method_words[first->method],
                          fips_method_words[other_method->method]);
    if (differ_in_length)
        warnings.all[warnings.count++] =
            format_string("the runs differ in length; choose like frames with --start and --end");
    if (has_few_frames)
        warnings.all[warnings.count++] = format_string(
            "a capture has under %d timed frames; record with --sample 1", ENOUGH_TIMED_FRAMES);
    if (comparison->is_disturbed)
        warnings.all[warnings.count++] =
            format_string("times are uneven, as on a busy machine; the cheapest frames decide");
    return warnings;
}

void warnings_free(struct warnings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        free(warnings->all[i]);
}
