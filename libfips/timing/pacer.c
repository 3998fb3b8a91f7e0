#include "timing/pacer.h"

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

struct fips_plan fips_pacer_start(struct fips_pacer *pacer, double overhead_percent,
                                  uint32_t sample, uint64_t seed)
{
    /* A flush just before the first swap leaves nothing in frame 0 to show that timing is dear. */
    double known_ns = fips_cost_model_estimate(&pacer->model).safe_ns;
    *pacer = (struct fips_pacer){.budget = overhead_percent / 100,
                                 .sample = sample,
                                 .random = seed,
                                 .model.assumed_ns = known_ns};
    return (struct fips_plan){.timed = true, .one_in = 1};
}

static bool differs(double a, double b)
{
    return a > b * scene_factor || b > a * scene_factor;
}

static void follow_scene(struct fips_pacer *pacer, const struct fips_frame_cost *frame)
{
    double memory = FIPS_MIN((double)pacer->frames, mean_memory);
    pacer->changes += (frame->changes + 1 - pacer->changes) / memory;
    pacer->always_ns += (frame->always_ns - pacer->always_ns) / memory;
    pacer->has_unseen_rows |= frame->new_rows;

    struct fips_cost_model *model = &pacer->model;
    bool settled = (double)pacer->frames > mean_memory;
    bool changed =
        differs(pacer->changes, pacer->scene_changes) ||
        (model->baseline_frames >= mean_memory / 2 && differs(model->baseline_ns, pacer->scene_ns));
    if (settled && changed) {
        double safe_ns = fips_cost_model_estimate(model).safe_ns;
        fips_cost_model_restart(model, safe_ns * pacer->changes / pacer->scene_changes);
        pacer->scene_timed_frames = pacer->scene_hidden_ns = 0;
        pacer->wants_look = true;
    }
    if (!settled || changed)
        pacer->scene_changes = pacer->changes;
    if (!settled || model->baseline_frames < mean_memory / 2)
        pacer->scene_ns = model->baseline_ns;
}

FIPS_EACH_FRAME struct fips_verdict fips_pacer_review(struct fips_pacer *pacer,
                                                      const struct fips_frame_cost *frame)
{
    struct fips_verdict verdict = {.cost_ns = frame->always_ns + frame->timing_ns};
    if (pacer->frames == 0) {
        /* Start-up says little about the frames to come, except that timing is plainly cheap. */
        pacer->model.assumed_ns = FIPS_MAX(pacer->model.assumed_ns, fips_cost_ceiling(frame));
        pacer->disturbed_frames = FIPS_TRIAL_FRAMES - 1;
        pacer->model.baseline_ns = FIPS_MIN(frame->duration_ns, usual_frame_ns);
        pacer->frames++;
        return verdict;
    }
    pacer->scene_timed_frames += fips_cost_model_add(&pacer->model, frame);
    struct fips_cost cost = fips_cost_model_estimate(&pacer->model);
    /* A scene's first timed frames come before the evidence of what they cost, and are booked late.
     */
    double hidden_ns = pacer->scene_timed_frames * (cost.likely_ns - cost.direct_ns);
    verdict.cost_ns += FIPS_MAX(hidden_ns - pacer->scene_hidden_ns, 0);
    pacer->scene_hidden_ns = FIPS_MAX(hidden_ns, pacer->scene_hidden_ns);
    if (FIPS_MIN(pacer->scene_timed_frames, pacer->model.timed.count + 1) >= open_books_frames &&
        fips_cost_model_has_control(&pacer->model)) {
        pacer->scene_hidden_ns -= hidden_ns;
        pacer->scene_timed_frames = 0;
    }
    /* The GPU runs behind, so the delay may show in any frame of a timed frame's trial. A drain
     * also moves time between frames, even where it costs nothing on the whole. */
    if (frame->timed) {
        pacer->disturbed_frames = FIPS_TRIAL_FRAMES;
        pacer->drained_ns = frame->waited_ns;
    }
    verdict.slowed = pacer->disturbed_frames && FIPS_MAX(cost.safe_ns, pacer->drained_ns) >
                                                    noticeable * pacer->model.baseline_ns;
    if (verdict.slowed)
        verdict.doubt_ns = FIPS_MAX(cost.safe_ns, fips_cost_doubt(frame));
    pacer->disturbed_frames -= pacer->disturbed_frames > 0;

    double allowance_ns = pacer->budget * frame->duration_ns;
    pacer->credit_ns += FIPS_MAX(allowance_ns - frame->always_ns, allowance_ns * least_share) -
                        (verdict.cost_ns - frame->always_ns);
    pacer->credit_ns =
        FIPS_MIN(pacer->credit_ns, saved_frames * pacer->budget * pacer->model.baseline_ns);
    follow_scene(pacer, frame);
    pacer->frames++;
    return verdict;
}

static uint32_t affordable_block(const struct fips_pacer *pacer, double cost_ns)
{
    double budget_ns = pacer->budget * pacer->model.baseline_ns;
    double share_ns = FIPS_MAX(budget_ns * spent_share - pacer->always_ns, budget_ns * least_share);
    if (cost_ns <= share_ns)
        return 1;
    if (pacer->credit_ns < -cost_ns)
        share_ns /= 2;
    return cost_ns < share_ns * LONGEST_BLOCK ? (uint32_t)(cost_ns / share_ns) + 1 : LONGEST_BLOCK;
}

static void begin_block(struct fips_pacer *pacer, uint32_t frames, bool early)
{
    frames = FIPS_MAX(frames, 1);
    pacer->block_frames = frames;
    pacer->block_position = 0;
    pacer->block_choice = (uint32_t)(fips_random(&pacer->random) % frames);
    pacer->block_is_early = early;
}

/* A row with no figure at all is worse than a short spell over budget, which is paid back. */
static bool can_look(const struct fips_pacer *pacer, double cost_ns)
{
    if (pacer->has_unseen_rows)
        return pacer->credit_ns + pacer->budget * overdraft_run_ns > 0;
    if (pacer->timed_frames < FIRST_LOOKS)
        return pacer->credit_ns + pacer->budget * first_looks_run_ns > cost_ns;
    return pacer->wants_look && pacer->credit_ns > cost_ns;
}

static void follow_budget(struct fips_pacer *pacer)
{
    bool block_over = pacer->block_position == pacer->block_frames;
    if (pacer->block_is_early && !block_over)
        return;
    double cost_ns = fips_cost_model_estimate(&pacer->model).safe_ns;
    uint32_t frames = affordable_block(pacer, cost_ns);
    if (frames == 1 && pacer->frames % PROBE_PERIOD - PROBE_START < PROBE_FRAMES)
        frames = 2;

    if (frames > 1 && pacer->frames == 1) {
        /* One untimed frame gives the first trial its baseline. */
        begin_block(pacer, 2, false);
        pacer->block_position = 1;
        pacer->block_choice = 0;
    } else if (frames > EARLY_BLOCK && (pacer->frames == 2 || can_look(pacer, cost_ns))) {
        /* Looks are paid for at the safe price, or a run of new scenes could overspend. */
        pacer->credit_ns -=
            pacer->frames == 2 ? 0 : cost_ns - fips_cost_model_estimate(&pacer->model).likely_ns;
        begin_block(pacer, EARLY_BLOCK, true);
    } else if (block_over || differs(frames, pacer->block_frames)) {
        begin_block(pacer, frames, false);
    }
}

FIPS_EACH_FRAME struct fips_plan fips_pacer_plan(struct fips_pacer *pacer)
{
    if (!pacer->sample)
        follow_budget(pacer);
    else if (pacer->block_position == pacer->block_frames)
        begin_block(pacer, pacer->sample, false);
    bool timed = pacer->block_position++ == pacer->block_choice;
    /* In a short block, a timed frame's neighbours are untimed and the other way round, which
     * cancels out in the trials. So there each frame draws its own lot. */
    if (!pacer->sample && pacer->block_frames < SHORT_BLOCK && !pacer->block_is_early &&
        pacer->frames > 1)
        timed = fips_random(&pacer->random) % pacer->block_frames == 0;
    pacer->timed_frames += timed;
    pacer->wants_look &= !timed;
    pacer->has_unseen_rows &= !timed;
    return (struct fips_plan){timed, pacer->block_frames};
}
