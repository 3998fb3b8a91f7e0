#include "recorder/cost_model.h"

#include "base/util.h"

/* What a query may cost out of our sight, on the GPU or on a driver's thread. */
static const double hidden_ns_per_query = 10000, hidden_ns_per_drain = 100000,
                    hidden_per_direct = 3;
/* The share of its evidence that the model keeps at each new piece. */
static const double keep_direct = 0.75, keep_timed = 1 - 1.0 / 128, keep_untimed = 1 - 1.0 / 512;
static const double baseline_memory = 12, hitch_factor = 4;
static const double least_untimed_trials = 3.5, least_noise = 0.002, sure_errors = 3;

enum {
    WARY_TRIALS = 16
};

static void moments_fade(struct fips_moments *moments, double keep)
{
    moments->count *= keep;
    moments->sum *= keep;
    moments->squares *= keep;
}

static void moments_add(struct fips_moments *moments, double value, double keep)
{
    moments_fade(moments, keep);
    moments->count++;
    moments->sum += value;
    moments->squares += value * value;
}

static double mean(const struct fips_moments *moments)
{
    return moments->count > 0 ? moments->sum / moments->count : 0;
}

static double clamp(double value, double least, double most)
{
    return FIPS_MAX(FIPS_MIN(value, most), least);
}

static double most_for_calls(const struct fips_frame_cost *frame)
{
    return frame->timing_ns * (1 + hidden_per_direct) + frame->queries * hidden_ns_per_query;
}

double fips_cost_ceiling(const struct fips_frame_cost *frame)
{
    /* Of the wait in drains, what is lost is the overlap that there could have been with the
     * program's own work, and the waking of the driver's threads. */
    double lost_ns = frame->duration_ns - frame->waited_ns + frame->drains * hidden_ns_per_drain;
    return most_for_calls(frame) + clamp(lost_ns, 0, frame->waited_ns);
}

double fips_cost_doubt(const struct fips_frame_cost *frame)
{
    return most_for_calls(frame) + frame->waited_ns;
}

/* Adds the frame to the trials that are running, and ends the oldest. */
static bool advance_trials(struct fips_cost_model *model, const struct fips_frame_cost *frame,
                           double likely_ns)
{
    struct fips_trial *own = &model->trials[model->frames++ % FIPS_TRIAL_FRAMES];
    /* A frame that was sure to be timed has nothing to be compared with. */
    *own = (struct fips_trial){.baseline_ns = model->baseline_ns,
                               .valid = model->baseline_frames > 0 && frame->one_in > 1,
                               .timed = frame->timed};
    for (struct fips_trial *trial = model->trials; trial < model->trials + FIPS_TRIAL_FRAMES;
         trial++) {
        trial->excess_ns += frame->duration_ns - trial->baseline_ns;
        if (trial != own && frame->timed) {
            trial->excess_ns -= likely_ns;
            trial->valid &= trial->timed || frame->one_in < 4;
        }
    }

    struct fips_trial *ended = &model->trials[model->frames % FIPS_TRIAL_FRAMES];
    if (ended->valid && ended->timed)
        moments_add(&model->timed, ended->excess_ns, keep_timed);
    else if (ended->valid)
        moments_add(&model->untimed, FIPS_MIN(ended->excess_ns, hitch_factor * ended->baseline_ns),
                    keep_untimed);
    if (frame->one_in == 1) {
        moments_fade(&model->timed, keep_untimed);
        moments_fade(&model->untimed, keep_untimed);
    }
    return ended->timed;
}

static void follow_baseline(struct fips_cost_model *model, double bare_ns)
{
    if (model->baseline_frames > hitch_factor && model->baseline_ns > 0)
        bare_ns = FIPS_MIN(bare_ns, hitch_factor * model->baseline_ns);
    model->baseline_frames = FIPS_MIN(model->baseline_frames + 1, baseline_memory);
    model->baseline_ns += (bare_ns - model->baseline_ns) / model->baseline_frames;
}

FIPS_EACH_FRAME bool fips_cost_model_add(struct fips_cost_model *model,
                                         const struct fips_frame_cost *frame)
{
    if (frame->timed) {
        moments_add(&model->direct, frame->timing_ns, keep_direct);
        moments_add(&model->ceiling, fips_cost_ceiling(frame), keep_direct);
    } else if (model->direct.count > 0) {
        /* Collecting results is part of what an earlier frame cost. */
        model->direct.sum += frame->timing_ns;
        model->ceiling.sum += frame->timing_ns;
    }
    struct fips_cost cost = frame->timed ? fips_cost_model_estimate(model) : (struct fips_cost){0};
    double likely_ns = cost.likely_ns;
    bool ended_timed_trial = advance_trials(model, frame, likely_ns);
    model->wary_trials -= ended_timed_trial && model->wary_trials;
    if (cost.passes_ceiling)
        model->wary_trials = WARY_TRIALS;
    /* With untimed frames to spare, timed ones would only blur the baseline. */
    if (!frame->timed || frame->one_in < 4)
        follow_baseline(model, FIPS_MAX(frame->duration_ns - likely_ns, frame->duration_ns / 16));
    return ended_timed_trial;
}

bool fips_cost_model_has_control(const struct fips_cost_model *model)
{
    return model->untimed.count >= least_untimed_trials;
}

FIPS_EACH_FRAME struct fips_cost fips_cost_model_estimate(const struct fips_cost_model *model)
{
    if (model->direct.count <= 0)
        return (struct fips_cost){.safe_ns = model->assumed_ns};
    double direct = mean(&model->direct), ceiling = mean(&model->ceiling);
    if (model->timed.count < 0.5 || !fips_cost_model_has_control(model))
        return (struct fips_cost){direct, direct, ceiling, false};

    double control = mean(&model->untimed), floor = least_noise * model->baseline_ns;
    double variance = model->untimed.squares / model->untimed.count - control * control;
    variance =
        FIPS_MAX(variance, floor * floor) * (1 / model->timed.count + 1 / model->untimed.count);
    double error = __builtin_sqrt(variance), excess = mean(&model->timed) - control;
    if (excess - sure_errors * error > ceiling)
        return (struct fips_cost){direct, excess, excess + error, true};

    /* An excess that is not yet sure slows the pace, which brings in the evidence. A lucky streak
     * must not quicken it: once all frames are timed, little evidence comes to correct that. */
    bool passes_ceiling = excess - error > ceiling;
    double safe = FIPS_MAX(excess, direct) + error;
    if (!passes_ceiling && !model->wary_trials)
        safe = FIPS_MIN(safe, ceiling);

    /* Noise must not pass for cost: trust the trial as far as it can resolve the ceiling. */
    double trust = ceiling * ceiling / (ceiling * ceiling + variance + 1);
    return (struct fips_cost){direct, clamp(direct + (excess - direct) * trust, direct, ceiling),
                              safe, passes_ceiling};
}

void fips_cost_model_restart(struct fips_cost_model *model, double assumed_ns)
{
    *model = (struct fips_cost_model){.baseline_ns = model->baseline_ns, .assumed_ns = assumed_ns};
}
