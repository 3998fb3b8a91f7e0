#include "recorder/sampler.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"

enum {
    SLICE_SPANS = 64, /* most programs' frames are then timed whole */
    LEAST_SLICE_SPANS = 4,
    FIRST_SPANS = 256,        /* 30 ms at the highest cost seen, on zink */
    NEW_CONTENT_FRAMES = 100, /* give shares to about 3 points */
    /* Spikes of one size are watched for until three are explained, or 24 have gone by. */
    ENOUGH_LOOKS = 24,
    GOOD_LOOK = 8,
    /* Where timing drains or flushes, now and then a frame shows how the program runs without. */
    UNDISTURBED_PERIOD = 16,
    /* A list of GL calls is as large as a few frames' records. The first waits for warm caches. */
    LISTING_PERIOD = 32,
    FRAMES_TO_FIRST_LISTING = 6
};

/* Shares of the run's time. Some costs are seen by no clock, so the bucket gets only `spent_share`
 * of the promised 1%, and of the promised 5% during a boost. Clocking calls gets a seventh of that.
 */
static const double default_budget = 0.01, boost_budget = 0.05, spent_share = 0.7,
                    clocking_share = 1.0 / 7;
/* Timing never stops: it has this much of the default budget even if counting takes all. */
static const double least_share = 0.15;
/* --by draw is asked for in order to find something, and has many more rows to estimate. It leaves
 * half to --why. */
static const double draws_budget = 0.05, draws_least_share = 0.4;
/* A bundle of draws is to take this many times what timing it costs, but at most this share of a
 * frame. A draw that takes the third share gets a row even where rows are scarce. */
static const double spans_per_bundle = 8, most_bundle_share = 1.0 / 16,
                    expensive_draw_share = 0.005;
/* Less sleep than this share of a frame decides no verdict, and so is not worth an audit. */
static const double audited_sleep_share = 0.05;
/* A game of 6,000 calls a frame then begins with some five audits in a row, which outlast the
 * frames in which its swap chain is still filling. */
static const double first_clocking_ns = 5e6;
static const uint64_t boost_ns = 3 * FIPS_SECOND, longest_boost_ns = 60 * FIPS_SECOND;
/* A menu, a loading screen and a level may come in a row. But a program that always has new shaders
 * is boosted for only this share of its time, which costs it 0.15%. */
static const double most_novelty_ns = 4.0 * boost_ns, novelty_share = 0.05;
/* The same change in draw calls begins a scene (analysis/likeness.c). */
static const double new_load_factor = 4;
static const double credit_span_ns = 0.5e9; /* what is saved or owed is evened out over this */
static const double seeking_overdraft_ns = 10e6, least_span_ns = 1e3, first_span_ns = 50e3;
static const double memory_frames = 32, spike_factor = 2, spike_margin_ns = 2e6;
/* The scheduler alone makes spikes of a time slice or two, and would keep up a boost for minutes.
 */
static const double boost_margin_ns = 8e6;

void fips_sampler_init(struct fips_sampler *sampler, const struct fips_settings *settings,
                       uint64_t clock_cost_ns, uint64_t now_ns)
{
    enum {
        FULL_WRAPPER_NS = 40,
        BY_DRAW_WRAPPER_NS = 120 /* it also finds the draw's row and its bundle */
    };
    *sampler = (struct fips_sampler){
        .budget = settings->overhead_percent > 0 ? settings->overhead_percent / 100
                  : settings->by == FIPS_BY_DRAW ? draws_budget / (settings->why ? 2 : 1)
                                                 : default_budget,
        .least_share = settings->by == FIPS_BY_DRAW ? draws_least_share : least_share,
        .is_limit = settings->overhead_percent > 0,
        /* A trace with holes is of little use, and counters take turns by frames. */
        .whole_frames = settings->timeline || *settings->counters,
        .sample = settings->period == 1 && !settings->sample ? 1 : (uint32_t)settings->sample,
        .clocked_draw_ns = (settings->by == FIPS_BY_DRAW ? BY_DRAW_WRAPPER_NS : FULL_WRAPPER_NS) +
                           4 * (double)clock_cost_ns,
        .novelty_ns = most_novelty_ns,
        .random = now_ns};
}

static void boost(struct fips_sampler *sampler, uint64_t until_ns, double frames)
{
    sampler->boost_until_ns = until_ns;
    sampler->boost_frames_left = frames;
}

static bool is_boosted(const struct fips_sampler *sampler, uint64_t now_ns)
{
    return now_ns < sampler->boost_until_ns && sampler->boost_frames_left > 0;
}

void fips_sampler_see_new_content(struct fips_sampler *sampler, uint64_t now_ns)
{
    if (sampler->novelty_ns <= 0)
        return;
    if (sampler->boost_until_ns < now_ns + boost_ns || !is_boosted(sampler, now_ns))
        boost(sampler, now_ns + boost_ns, NEW_CONTENT_FRAMES);
    if (!sampler->is_limit && !sampler->frames)
        sampler->clocking_credit_ns = first_clocking_ns;
    sampler->clocking_credit_ns = FIPS_MAX(sampler->clocking_credit_ns, 0);
    /* A level must not go untimed to pay for its loading. */
    if (!sampler->is_limit)
        sampler->credit_ns = FIPS_MAX(sampler->credit_ns, -seeking_overdraft_ns / 2);
    memset(sampler->looks, 0, sizeof sampler->looks);
    if (!sampler->owes_listing && sampler->novelty_ns > most_novelty_ns / 2) {
        sampler->owes_listing = true;
        sampler->frames_to_listing = FRAMES_TO_FIRST_LISTING;
    }
}

/* Of the run's time, for all that fips does. */
static double share_now(const struct fips_sampler *sampler, uint64_t now_ns)
{
    return spent_share *
           (is_boosted(sampler, now_ns) && !sampler->is_limit ? boost_budget : sampler->budget);
}

static double least_ns(const struct fips_sampler *sampler, double duration_ns)
{
    return sampler->is_limit ? -duration_ns : sampler->least_share * sampler->budget * duration_ns;
}

static void follow(double *mean, double value, double frames)
{
    *mean += (value - *mean) / frames;
}

static void follow_rate(struct fips_rate *rate, double calls, double ns)
{
    /* In a frame that loads, a drain can wait a second for the driver's compiler. At that price
     * nothing more would be timed, and so the price would never be corrected. */
    const double most_rise = 4;
    double kept = calls > 0 ? 1 - 1 / memory_frames : 1;
    if (rate->calls > 0)
        ns = FIPS_MIN(ns, most_rise * calls * FIPS_MAX(rate->ns / rate->calls, first_span_ns));
    *rate = (struct fips_rate){rate->calls * kept + calls, rate->ns * kept + ns};
}

FIPS_EACH_FRAME void fips_sampler_review(struct fips_sampler *sampler,
                                         const struct fips_frame_cost *cost, bool is_first,
                                         uint64_t now_ns)
{
    double timing_ns = cost->spans_ns + cost->frame_ns, share = share_now(sampler, now_ns);
    double base_ns = FIPS_MAX(cost->fips_ns - timing_ns, 0);
    sampler->credit_ns +=
        FIPS_MAX(share * cost->duration_ns - base_ns, least_ns(sampler, cost->duration_ns)) -
        timing_ns;
    sampler->credit_ns =
        FIPS_MIN(sampler->credit_ns, share * FIPS_MAX(credit_span_ns, sampler->frame_ns));
    double earned_ns =
        clocking_share * FIPS_MIN(share, spent_share * boost_budget) * cost->duration_ns;
    sampler->clocking_credit_ns +=
        FIPS_MIN(earned_ns, FIPS_MAX(cost->clocking_ns - sampler->clocking_credit_ns, 0)) -
        cost->clocking_ns;
    bool spends_novelty = is_boosted(sampler, now_ns) && isfinite(sampler->boost_frames_left);
    sampler->novelty_ns =
        FIPS_MIN(sampler->novelty_ns +
                     (novelty_share - spends_novelty) * FIPS_MIN(cost->duration_ns, credit_span_ns),
                 most_novelty_ns);
    if (sampler->frames && cost->draws > new_load_factor * (sampler->usual_draws + 1))
        fips_sampler_see_new_content(sampler, now_ns);
    sampler->usual_draws = FIPS_MAX(cost->draws, sampler->usual_draws * (1 - 0.5 / memory_frames));
    sampler->sleeps = cost->unexplained_sleep_ns > audited_sleep_share * cost->duration_ns;
    sampler->is_serial = cost->is_serial;
    sampler->isolates = cost->spans > 0 ? cost->isolates : sampler->isolates;
    sampler->draws = cost->draws;
    sampler->most_changes =
        FIPS_MAX(cost->changes, sampler->most_changes * (1 - 0.5 / memory_frames));
    /* Start-up says little about the frames to come, and a first query or drain is expensive. */
    if (is_first && sampler->frames)
        return;
    double frames = FIPS_MIN((double)(sampler->frames += !is_first), memory_frames);
    if (is_first) {
        sampler->frame_ns = FIPS_MIN(cost->duration_ns, credit_span_ns / memory_frames);
        /* After a flush, the rest of frame 0 may be nothing but its swap. */
        sampler->changes = sampler->most_changes;
        return;
    }
    follow(&sampler->frame_ns,
           frames > 1 ? FIPS_MIN(cost->duration_ns, 4 * sampler->frame_ns + 1e6)
                      : cost->duration_ns,
           frames);
    follow(&sampler->base_ns, FIPS_MIN(base_ns, sampler->frame_ns / 10), frames);
    /* A frame that is suddenly far larger is more likely a new scene than an outlier. */
    follow(&sampler->changes, cost->changes,
           cost->changes > 4 * sampler->changes ? FIPS_MIN(frames, 4) : frames);
    follow_rate(&sampler->span_cost, cost->spans, cost->spans_ns);
    follow_rate(&sampler->frame_cost, cost->spans > 0, cost->frame_ns);
}

static uint32_t rounded_up(double value)
{
    return value < 1 ? 1 : (uint32_t)FIPS_MIN(value + 0.999, 1e9);
}

static uint32_t random_below(struct fips_sampler *sampler, uint32_t limit)
{
    return (uint32_t)((fips_random(&sampler->random) >> 32) * limit >> 32);
}

/* --sample N times one random frame in each block of N. A stride would miss periodic work, and an
 * independent chance for each frame could leave a short run with none. */
static bool is_chosen_in_block(struct fips_sampler *sampler)
{
    if (!sampler->block_left) {
        sampler->block_left = sampler->sample;
        sampler->block_choice = random_below(sampler, sampler->sample);
    }
    return --sampler->block_left == sampler->block_choice;
}

static void cut_into_slices(const struct fips_sampler *sampler, struct fips_plan *plan,
                            double allowance_ns, double span_ns, double share)
{
    double frame_ns = sampler->frame_cost.ns / FIPS_MAX(sampler->frame_cost.calls, 1),
           all_ns = sampler->changes * span_ns;
    /* One slice must not overspend for long. */
    double spans =
        FIPS_MAX(FIPS_MIN(share * credit_span_ns / 2 / span_ns, SLICE_SPANS), LEAST_SLICE_SPANS);
    /* Isolated spans are better spread over many frames, in slices of two batches or more. */
    if (sampler->isolates)
        spans = FIPS_MIN(spans, FIPS_MAX(allowance_ns / span_ns,
                                         2 * FIPS_MAX(FIPS_CALLS_PER_BATCH * sampler->changes /
                                                          FIPS_MAX(sampler->draws, 1),
                                                      1)));
    /* Where it is expensive to time a frame at all, more of it is timed at once. */
    plan->slices = sampler->whole_frames
                       ? 1
                       : rounded_up(sampler->most_changes / FIPS_MAX(spans, frame_ns / span_ns));
    plan->one_in = rounded_up((all_ns + plan->slices * frame_ns) / allowance_ns);
    if (plan->one_in < plan->slices)
        plan->slices = plan->one_in = rounded_up(all_ns / (allowance_ns - frame_ns));
    plan->slice_spans = rounded_up(sampler->most_changes / plan->slices);
    if (!sampler->whole_frames)
        plan->most_spans = FIPS_MAX(2 * plan->slice_spans, sampler->is_limit ? 0 : FIRST_SPANS);
}

/* Such frames take turns with other clocked ones, since their many clock readings keep them from
 * showing what a draw in immediate mode costs. New content gets one on credit. */
static bool lists_calls(struct fips_sampler *sampler, bool is_clocked)
{
    sampler->frames_to_listing -= sampler->frames_to_listing > 0;
    if (sampler->frames_to_listing || !sampler->has_clocked ||
        !(is_clocked || (sampler->owes_listing && !sampler->is_limit))) {
        sampler->has_clocked |= is_clocked;
        return false;
    }
    sampler->frames_to_listing = LISTING_PERIOD / 2 + random_below(sampler, LISTING_PERIOD);
    sampler->has_clocked = sampler->owes_listing = false;
    return true;
}

FIPS_EACH_FRAME struct fips_plan fips_sampler_plan(struct fips_sampler *sampler, uint64_t number,
                                                   bool is_first, uint64_t now_ns)
{
    bool is_clocked = sampler->clocking_credit_ns >= 0;
    bool is_listed = !is_first && lists_calls(sampler, is_clocked);
    struct fips_plan plan = {.timed = true,
                             .clocked = is_clocked || is_listed,
                             .audits = (is_clocked && sampler->sleeps) || is_listed,
                             .lists_calls = is_listed,
                             .seeks_waits = sampler->sleeps,
                             .one_in = 1,
                             .slices = 1,
                             .most_spans = UINT32_MAX};
    double span_ns = sampler->span_cost.calls > 0
                         ? FIPS_MAX(sampler->span_cost.ns / sampler->span_cost.calls, least_span_ns)
                         : first_span_ns;
    double gpu_ns = sampler->usual_gpu_ns > 0 ? sampler->usual_gpu_ns
                    : sampler->frames         ? sampler->frame_ns
                                              : credit_span_ns / memory_frames;
    plan.bundle_ns = (float)FIPS_MIN(spans_per_bundle * span_ns, most_bundle_share * gpu_ns);
    plan.span_ns = (float)span_ns;
    plan.expensive_ns = (float)(expensive_draw_share * gpu_ns);
    if (sampler->sample) {
        plan.one_in = is_first ? 1 : sampler->sample;
        plan.timed = is_first || is_chosen_in_block(sampler);
        return plan;
    }
    double seekable =
        (sampler->credit_ns + (sampler->is_limit ? 0 : seeking_overdraft_ns)) / span_ns;
    plan.sought_spans =
        sampler->whole_frames ? 0 : (uint32_t)FIPS_MAX(FIPS_MIN(seekable, SLICE_SPANS), 0);
    bool spike_is_due = number && number == sampler->spike.next_frame && !sampler->is_limit &&
                        sampler->changes * span_ns < sampler->spike.gpu_ns / 4;
    if (is_first || spike_is_due) {
        if (!sampler->whole_frames && !spike_is_due)
            plan.most_spans = sampler->is_limit ? SLICE_SPANS / 4 : FIRST_SPANS;
        return plan;
    }

    double steady_ns = FIPS_MAX(share_now(sampler, now_ns) * sampler->frame_ns - sampler->base_ns,
                                least_ns(sampler, sampler->frame_ns));
    double allowance_ns =
        FIPS_MAX(steady_ns + sampler->credit_ns * FIPS_MIN(sampler->frame_ns / credit_span_ns, 1),
                 steady_ns / 4);
    if (allowance_ns <= 0 || (sampler->is_limit && sampler->credit_ns < 0)) {
        plan.timed = false;
        plan.is_bare = sampler->credit_ns < -sampler->budget * credit_span_ns / 4;
        return plan;
    }
    cut_into_slices(sampler, &plan, allowance_ns, span_ns, share_now(sampler, now_ns));
    uint32_t drawn = random_below(sampler, plan.one_in);
    plan.timed = drawn < plan.slices;
    plan.slice = plan.timed ? drawn : 0;
    if ((sampler->is_serial || sampler->isolates) &&
        (is_listed || (plan.one_in == plan.slices && !random_below(sampler, UNDISTURBED_PERIOD))))
        plan.timed = false;
    sampler->boost_frames_left -= (double)plan.timed / plan.slices;
    return plan;
}

void fips_sampler_observe(struct fips_sampler *sampler, const struct fips_catalog *catalog,
                          const struct fips_frame *frame)
{
    double gpu_ns = (double)fips_minus_or_zero(frame->gpu_ns, frame->first_draws.ns),
           usual_ns = sampler->usual_gpu_ns;
    uint64_t end_ns = frame->start_ns + frame->duration_ns;
    if (frame->first_draws.ns)
        fips_sampler_see_new_content(sampler, end_ns);
    if (!frame->has_gpu_time || !frame->number)
        return;
    double spike_ns = FIPS_MAX(spike_factor * usual_ns, usual_ns + spike_margin_ns);
    sampler->usual_gpu_ns =
        usual_ns > 0 ? usual_ns + (FIPS_MIN(gpu_ns, spike_ns) - usual_ns) / 8 : gpu_ns;
    uint8_t *looks = &sampler->looks[__builtin_clzll(frame->gpu_ns | 1)];
    if (usual_ns <= 0 || gpu_ns < spike_ns || *looks >= ENOUGH_LOOKS)
        return;

    double timed_ns = 0;
    bool is_whole = true;
    for (const struct fips_cell *cell = frame->cells; cell < frame->cells + frame->cell_count;
         cell++) {
        if (fips_row_is_gpu_work(&catalog->rows[cell->row])) {
            timed_ns += (double)cell->gpu_ns;
            is_whole &= cell->timed_calls >= cell->calls;
        }
    }
    *looks += is_whole || timed_ns >= gpu_ns / 2 ? GOOD_LOOK : 1;

    /* Wait for the next one a few times as long as this one took to come. If they are regular, its
     * frame is known. */
    uint64_t gap = frame->number - sampler->spike.frame;
    uint64_t patience_ns =
        sampler->spike.at_ns ? FIPS_MIN(3 * (end_ns - sampler->spike.at_ns), longest_boost_ns) : 0;
    bool is_explained = *looks >= ENOUGH_LOOKS;
    if (gpu_ns >= usual_ns + boost_margin_ns && !is_explained)
        boost(sampler, end_ns + FIPS_MAX(patience_ns, boost_ns), INFINITY);
    else if (gpu_ns >= usual_ns + boost_margin_ns && !isfinite(sampler->boost_frames_left))
        boost(sampler, 0, 0);
    sampler->spike.next_frame = is_explained || !sampler->spike.at_ns ? 0 : frame->number + gap;
    sampler->spike.frame = frame->number;
    sampler->spike.at_ns = end_ns;
    sampler->spike.gpu_ns = gpu_ns;
}
