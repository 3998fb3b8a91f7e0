#include "recorder/sampler.h"

#include "base/util.h"

enum {
    EARLY_BLOCK = 4,
    SHORT_BLOCK = 12,
    FIRST_LOOKS = 5, /* enough for a figure that is not marked as rough */
    LONGEST_BLOCK = 100000,
    /* Even where timing seems free, a few frames go untimed now and then to check that. */
    PROBE_PERIOD = 512,
    PROBE_START = 16,
    PROBE_FRAMES = 24,
};

/* Part of the budget is saved up, to pay for start-up and for early looks at new scenes. */
static const double spent_share = 0.65, least_share = 0.2, saved_frames = 4096;
static const double overdraft_run_ns = 10e9, first_looks_run_ns = 2e9, open_books_frames = 4;
static const double noticeable = 0.03, scene_factor = 2, mean_memory = 16, usual_frame_ns = 16e6;

struct fips_plan fips_sampler_start(struct fips_sampler *sampler, double overhead_percent,
                                    uint32_t sample, uint64_t seed)
{
    /* A flush just before the first swap leaves nothing in frame 0 to show that timing is dear. */
    double known_ns = fips_cost_model_estimate(&sampler->model).safe_ns;
    *sampler = (struct fips_sampler){.budget = overhead_percent / 100,
                                     .sample = sample,
                                     .random = seed,
                                     .model.assumed_ns = known_ns};
    return (struct fips_plan){.timed = true, .one_in = 1};
}

static bool differs(double a, double b)
{
    return a > b * scene_factor || b > a * scene_factor;
}

static void follow_scene(struct fips_sampler *sampler, const struct fips_frame_cost *frame)
{
    double memory = FIPS_MIN((double)sampler->frames, mean_memory);
    sampler->changes += (frame->changes + 1 - sampler->changes) / memory;
    sampler->always_ns += (frame->always_ns - sampler->always_ns) / memory;
    sampler->has_unseen_rows |= frame->new_rows;

    struct fips_cost_model *model = &sampler->model;
    bool settled = (double)sampler->frames > mean_memory;
    bool changed = differs(sampler->changes, sampler->scene_changes) ||
                   (model->baseline_frames >= mean_memory / 2 &&
                    differs(model->baseline_ns, sampler->scene_ns));
    if (settled && changed) {
        double safe_ns = fips_cost_model_estimate(model).safe_ns;
        fips_cost_model_restart(model, safe_ns * sampler->changes / sampler->scene_changes);
        sampler->scene_timed_frames = sampler->scene_hidden_ns = 0;
        sampler->wants_look = true;
    }
    if (!settled || changed)
        sampler->scene_changes = sampler->changes;
    if (!settled || model->baseline_frames < mean_memory / 2)
        sampler->scene_ns = model->baseline_ns;
}

FIPS_EACH_FRAME struct fips_verdict fips_sampler_review(struct fips_sampler *sampler,
                                                        const struct fips_frame_cost *frame)
{
    struct fips_verdict verdict = {.cost_ns = frame->always_ns + frame->timing_ns};
    if (sampler->frames == 0) {
        /* Start-up says little about the frames to come, except that timing is plainly cheap. */
        sampler->model.assumed_ns = FIPS_MAX(sampler->model.assumed_ns, fips_cost_ceiling(frame));
        sampler->disturbed_frames = FIPS_TRIAL_FRAMES - 1;
        sampler->model.baseline_ns = FIPS_MIN(frame->duration_ns, usual_frame_ns);
        sampler->frames++;
        return verdict;
    }
    sampler->scene_timed_frames += fips_cost_model_add(&sampler->model, frame);
    struct fips_cost cost = fips_cost_model_estimate(&sampler->model);
    /* A scene's first timed frames come before the evidence of what they cost, and are booked late.
     */
    double hidden_ns = sampler->scene_timed_frames * (cost.likely_ns - cost.direct_ns);
    verdict.cost_ns += FIPS_MAX(hidden_ns - sampler->scene_hidden_ns, 0);
    sampler->scene_hidden_ns = FIPS_MAX(hidden_ns, sampler->scene_hidden_ns);
    if (FIPS_MIN(sampler->scene_timed_frames, sampler->model.timed.count + 1) >=
            open_books_frames &&
        fips_cost_model_has_control(&sampler->model)) {
        sampler->scene_hidden_ns -= hidden_ns;
        sampler->scene_timed_frames = 0;
    }
    /* The GPU runs behind, so the delay may show in any frame of a timed frame's trial. A drain
     * also moves time between frames, even where it costs nothing on the whole. */
    if (frame->timed) {
        sampler->disturbed_frames = FIPS_TRIAL_FRAMES;
        sampler->drained_ns = frame->waited_ns;
    }
    verdict.slowed = sampler->disturbed_frames && FIPS_MAX(cost.safe_ns, sampler->drained_ns) >
                                                      noticeable * sampler->model.baseline_ns;
    if (verdict.slowed)
        verdict.doubt_ns = FIPS_MAX(cost.safe_ns, fips_cost_doubt(frame));
    sampler->disturbed_frames -= sampler->disturbed_frames > 0;

    double allowance_ns = sampler->budget * frame->duration_ns;
    sampler->credit_ns += FIPS_MAX(allowance_ns - frame->always_ns, allowance_ns * least_share) -
                          (verdict.cost_ns - frame->always_ns);
    sampler->credit_ns =
        FIPS_MIN(sampler->credit_ns, saved_frames * sampler->budget * sampler->model.baseline_ns);
    follow_scene(sampler, frame);
    sampler->frames++;
    return verdict;
}

static uint32_t affordable_block(const struct fips_sampler *sampler, double cost_ns)
{
    double budget_ns = sampler->budget * sampler->model.baseline_ns;
    double share_ns =
        FIPS_MAX(budget_ns * spent_share - sampler->always_ns, budget_ns * least_share);
    if (cost_ns <= share_ns)
        return 1;
    if (sampler->credit_ns < -cost_ns)
        share_ns /= 2;
    return cost_ns < share_ns * LONGEST_BLOCK ? (uint32_t)(cost_ns / share_ns) + 1 : LONGEST_BLOCK;
}

static void begin_block(struct fips_sampler *sampler, uint32_t frames, bool early)
{
    frames = FIPS_MAX(frames, 1);
    sampler->block_frames = frames;
    sampler->block_position = 0;
    sampler->block_choice = (uint32_t)(fips_random(&sampler->random) % frames);
    sampler->block_is_early = early;
}

/* A row with no figure at all is worse than a short spell over budget, which is paid back. */
static bool can_look(const struct fips_sampler *sampler, double cost_ns)
{
    if (sampler->has_unseen_rows)
        return sampler->credit_ns + sampler->budget * overdraft_run_ns > 0;
    if (sampler->timed_frames < FIRST_LOOKS)
        return sampler->credit_ns + sampler->budget * first_looks_run_ns > cost_ns;
    return sampler->wants_look && sampler->credit_ns > cost_ns;
}

static void follow_budget(struct fips_sampler *sampler)
{
    bool block_over = sampler->block_position == sampler->block_frames;
    if (sampler->block_is_early && !block_over)
        return;
    double cost_ns = fips_cost_model_estimate(&sampler->model).safe_ns;
    uint32_t frames = affordable_block(sampler, cost_ns);
    if (frames == 1 && sampler->frames % PROBE_PERIOD - PROBE_START < PROBE_FRAMES)
        frames = 2;

    if (frames > 1 && sampler->frames == 1) {
        /* One untimed frame gives the first trial its baseline. */
        begin_block(sampler, 2, false);
        sampler->block_position = 1;
        sampler->block_choice = 0;
    } else if (frames > EARLY_BLOCK && (sampler->frames == 2 || can_look(sampler, cost_ns))) {
        /* Looks are paid for at the safe price, or a run of new scenes could overspend. */
        sampler->credit_ns -= sampler->frames == 2
                                  ? 0
                                  : cost_ns - fips_cost_model_estimate(&sampler->model).likely_ns;
        begin_block(sampler, EARLY_BLOCK, true);
    } else if (block_over || differs(frames, sampler->block_frames)) {
        begin_block(sampler, frames, false);
    }
}

FIPS_EACH_FRAME struct fips_plan fips_sampler_plan(struct fips_sampler *sampler)
{
    if (!sampler->sample)
        follow_budget(sampler);
    else if (sampler->block_position == sampler->block_frames)
        begin_block(sampler, sampler->sample, false);
    bool timed = sampler->block_position++ == sampler->block_choice;
    /* In a short block, a timed frame's neighbours are untimed and the other way round, which
     * cancels out in the trials. So there each frame draws its own lot. */
    if (!sampler->sample && sampler->block_frames < SHORT_BLOCK && !sampler->block_is_early &&
        sampler->frames > 1)
        timed = fips_random(&sampler->random) % sampler->block_frames == 0;
    sampler->timed_frames += timed;
    sampler->wants_look &= !timed;
    sampler->has_unseen_rows &= !timed;
    return (struct fips_plan){timed, sampler->block_frames};
}
