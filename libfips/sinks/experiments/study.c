#include "sinks/experiments/study.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/statistics.h"

enum {
    LEAST_WHY_ROUNDS = 2,
    MOST_WHY_ROUNDS = 5,
    MOST_SHORT_FRAMES = 8, /* each costs as much as a measurement */
    FIRST_TURNS = 16,
    ENOUGH_TURNS = 1 << 20, /* a tenth of a second for one invocation on a GPU */
    LONG_LOOP_TURNS = 1 << 14,
    RUNAWAY_FACTOR = 8 /* times the original's time */
};
/* Shares of the subject's time: how far rounds may differ, and a trial's interval reach. */
static const double agreeing_share = 0.1, wanted_margin = 0.03;
/* A picture needs all of one frame's draws. Timing goes on in the next where it stopped. */
static const uint64_t most_whole_ns = 250 * FIPS_MS, least_slice_ns = 20 * FIPS_MS;
static const double compiling_ns = 10e6, runaway_ns = 25e6;

static bool probes(const struct fips_study *study)
{
    return study->edit && study->edit->guarded && !study->has_probed;
}

static enum fips_variant first_variant(const struct fips_study *study)
{
    return study->kind != FIPS_STUDY_WHY ? FIPS_VARIANT_EDITED
           : !study->is_compute          ? FIPS_VARIANT_SCISSORED
           : study->why.facts.textures || study->why.facts.images || study->lacks_flat
               ? FIPS_VARIANT_SMALL_TEXTURES
               : FIPS_VARIANT_FLAT;
}

struct fips_task fips_study_next(const struct fips_study *study, double frame_ns)
{
    struct fips_task task = {.subject = study->head.subject, .edit = study->edit};
    if (study->has_looked) {
        task.kind = FIPS_TASK_TIME;
        task.variant = study->variant;
        task.is_first = !study->pair_counts[study->variant] && study->kind == FIPS_STUDY_WHY;
        task.variant_leads = study->head.rounds % 2;
        task.scissors_all = study->scissors_all;
        task.skipped = study->skipped;
        task.most_ns = FIPS_MAX((uint64_t)frame_ns, least_slice_ns);
        return task;
    }
    task.kind = study->kind == FIPS_STUDY_PICTURE ? FIPS_TASK_PICTURE
                : study->kind == FIPS_STUDY_WHY   ? FIPS_TASK_COUNT
                                                  : FIPS_TASK_COMPARE;
    task.variant = study->kind == FIPS_STUDY_PICTURE ? FIPS_VARIANT_AS_IS
                   : study->kind == FIPS_STUDY_WHY   ? FIPS_VARIANT_FLAT
                                                     : FIPS_VARIANT_EDITED;
    task.is_first = !study->band;
    task.band = study->band;
    task.most_ns = most_whole_ns + 2 * (uint64_t)study->gpu_ns;
    if (probes(study)) {
        task.kind = FIPS_TASK_PROBE;
        task.edit = study->edit->guarded;
        task.is_first = !study->turns;
        task.most_turns = FIPS_MAX(study->turns, FIRST_TURNS);
    }
    return task;
}

/* The budget spaces tasks evenly, so they could keep meeting the same frame of a program's cycle.
 * Each retry therefore begins at another place in the cycle. */
uint64_t fips_study_delay(const struct fips_study *study, uint64_t frame)
{
    return study->short_frames ? (study->short_frames - frame) % MOST_SHORT_FRAMES : 0;
}

double fips_study_next_cost(const struct fips_study *study, const struct fips_task *task)
{
    double ns = study->cost_ns ? (double)study->cost_ns : study->gpu_ns * (study->edit ? 2 : 1);
    return ns + (task->is_first ? compiling_ns : 0);
}

/* How many threads the subject's work keeps busy, when other programs let it. */
static double find_parallelism(const struct fips_study *study)
{
    double most = 1;
    for (size_t variant = 0; variant < FIPS_COUNT(study->pairs); variant++)
        for (size_t i = 0; i < study->pair_counts[variant]; i++) {
            const struct fips_work *work = &study->pairs[variant][i].as_is;
            most = FIPS_MAX(most, (double)work->threads_ns / (double)FIPS_MAX(work->busiest_ns, 1));
        }
    return most;
}

static double time_of(const struct fips_work *work, double parallelism)
{
    return FIPS_MAX((double)work->serial_ns + (double)work->threads_ns / parallelism, 1);
}

/* Sorts the variant's times, as shares of the same frames' draws as they are. Returns the median.
 */
static double find_ratios(const struct fips_study *study, enum fips_variant variant,
                          double ratios[FIPS_MOST_ROUNDS])
{
    double parallelism = find_parallelism(study);
    const struct fips_pair *pairs = study->pairs[variant];
    for (size_t i = 0; i < study->pair_counts[variant]; i++)
        ratios[i] = time_of(&pairs[i].variant, parallelism) / time_of(&pairs[i].as_is, parallelism);
    return fips_median(ratios, study->pair_counts[variant]);
}

static double find_time_as_is(const struct fips_study *study)
{
    double times[FIPS_COUNT(study->pairs) * FIPS_MOST_ROUNDS];
    double parallelism = find_parallelism(study);
    size_t count = 0;
    for (size_t variant = 0; variant < FIPS_COUNT(study->pairs); variant++)
        for (size_t i = 0; i < study->pair_counts[variant]; i++)
            times[count++] = time_of(&study->pairs[variant][i].as_is, parallelism);
    return fips_median(times, count);
}

static bool needs(const struct fips_study *study, enum fips_variant variant)
{
    if (variant == FIPS_VARIANT_SMALL_TEXTURES)
        return study->why.facts.textures || study->why.facts.images;
    if (variant != FIPS_VARIANT_FLAT_SCISSORED || study->is_compute)
        return !study->lacks_flat && variant == FIPS_VARIANT_FLAT;
    double ratios[FIPS_MOST_ROUNDS], vertex = find_ratios(study, FIPS_VARIANT_SCISSORED, ratios);
    return !study->lacks_flat && vertex > agreeing_share && vertex < 1 - agreeing_share;
}

static void end_why_round(struct fips_study *study)
{
    double as_is_ns = find_time_as_is(study), ratios[FIPS_MOST_ROUNDS];
    bool agree = true;
    study->why.ns[FIPS_VARIANT_AS_IS] = (uint64_t)as_is_ns;
    for (int variant = FIPS_VARIANT_SCISSORED; variant < FIPS_WHY_VARIANTS; variant++) {
        size_t count = study->pair_counts[variant];
        if (!count)
            continue;
        study->why.ns[variant] = (uint64_t)(as_is_ns * find_ratios(study, variant, ratios)) + 1;
        /* From the third round on, one that was disturbed does not count. */
        agree &= ratios[count - 1] - ratios[count > 2] <= agreeing_share ||
                 ratios[count - 1 - (count > 2)] - ratios[0] <= agreeing_share;
    }
    study->head.rounds++;
    study->variant = first_variant(study);
    study->is_done = study->head.rounds >= (agree ? LEAST_WHY_ROUNDS : MOST_WHY_ROUNDS);
}

/* Student's t for 95%, within 3% from two degrees of freedom on. */
static double quantile(double freedom)
{
    return 1.96 + 2.37 / freedom + 4.6 / (freedom * freedom);
}

/* A trimmed mean with Yuen's interval, so that a disturbed frame or two change neither. */
static void end_trial_round(struct fips_study *study)
{
    double ratios[FIPS_MOST_ROUNDS], sum = 0, winsorised_sum = 0, squares = 0;
    size_t count = ++study->head.rounds, cut = count / 5;
    find_ratios(study, FIPS_VARIANT_EDITED, ratios);
    for (size_t i = 0; i < count; i++) {
        sum += i >= cut && i < count - cut ? ratios[i] : 0;
        ratios[i] = FIPS_MIN(FIPS_MAX(ratios[i], ratios[cut]), ratios[count - 1 - cut]);
        winsorised_sum += ratios[i];
    }
    for (size_t i = 0; i < count; i++) {
        double deviation = ratios[i] - winsorised_sum / (double)count;
        squares += deviation * deviation;
    }
    double kept = (double)(count - 2 * cut), before_ns = find_time_as_is(study);
    study->trial.before_ns = (uint64_t)before_ns;
    study->trial.after_ns = (uint64_t)(before_ns * sum / kept);
    if (count < FIPS_LEAST_ROUNDS_FOR_INTERVAL)
        return;
    double margin = quantile(kept - 1) * sqrt(squares / (kept * (kept - 1)));
    study->trial.margin_ns = (uint64_t)(before_ns * margin) + 1;
    study->is_done =
        count == FIPS_MOST_ROUNDS || (count >= FIPS_LEAST_TRIAL_ROUNDS && margin <= wanted_margin);
}

bool fips_study_retries(struct fips_study *study, const struct fips_task_result *result)
{
    double wanted = study->enough_draws ? (double)study->enough_draws : study->mean_draws;
    if (fips_frame_is_short(result->draws, wanted) && (result->repeats || !result->refusal)) {
        study->short_draws = FIPS_MAX(study->short_draws, result->draws);
        if (++study->short_frames < MOST_SHORT_FRAMES)
            return true;
        study->enough_draws = study->short_draws;
    }
    study->short_frames = 0;
    study->short_draws = 0;
    return false;
}

/* A report compares an explanation with its row, but a trial has no row to be compared with. */
static uint64_t due_draws(const struct fips_study *study, uint64_t draws)
{
    return study->kind == FIPS_STUDY_TRIAL ? fips_due_draws(draws, study->mean_draws) : draws;
}

static void take_counts(struct fips_study *study, const struct fips_task_result *result)
{
    struct fips_why *why = &study->why;
    why->facts = result->facts;
    why->facts.pixels = fips_pixel_sets_total(&result->pixels).count;
    why->code = result->code[0];
    why->vertex_code = result->code[1];
    why->is_binary = study->lacks_flat == FIPS_REFUSED_BINARY;
    why->count_draws = result->draws;
    why->count_repeats = result->repeats;
    study->scissors_all =
        (double)result->corner_fragments > agreeing_share * (double)result->facts.fragments;
}

static void take_comparison(struct fips_study *study, const struct fips_task_result *result)
{
    struct fips_trial *trial = &study->trial;
    struct fips_pixel_totals totals = fips_pixel_sets_total(&result->pixels);
    trial->compared_pixels = totals.area + result->comparison.compared_values;
    trial->differing_pixels = totals.count + result->comparison.differing_values;
    trial->is_compute = study->is_compute;
    trial->code_before = result->code[0];
    trial->code_after = result->code[1];
    trial->max_difference = result->comparison.max_difference;
    trial->max_is_integer = result->comparison.max_is_integer;
    trial->differing_outputs = result->comparison.differing_outputs;
    trial->not_compared = result->comparison.not_compared;
    trial->compare_draws = due_draws(study, result->draws);
    trial->compare_repeats = result->repeats;
    if (trial->compared_pixels && trial->compare_repeats < trial->compare_draws)
        trial->not_compared |= 1U << FIPS_OUTPUT_DRAWS;
}

static bool take_look(struct fips_study *study, const struct fips_task_result *result)
{
    study->has_looked = true;
    if (study->kind == FIPS_STUDY_WHY &&
        (result->refusal == FIPS_REFUSED_NO_COPY || result->refusal == FIPS_REFUSED_BINARY))
        study->lacks_flat = result->refusal;
    study->is_done = study->kind == FIPS_STUDY_PICTURE || !(result->repeats || study->lacks_flat);
    study->head.draws = result->draws;
    study->head.repeats = result->repeats;
    study->head.refusal = study->is_done ? result->refusal : FIPS_NOT_REFUSED;
    if (study->kind == FIPS_STUDY_WHY)
        take_counts(study, result);
    else if (study->kind == FIPS_STUDY_TRIAL)
        take_comparison(study, result);
    study->variant = first_variant(study);
    return study->is_done || study->kind == FIPS_STUDY_TRIAL;
}

/* The result rests on all its pairs, so it states the one that left out the most draws. */
static void note_coverage(struct fips_study *study, uint64_t frame_draws)
{
    struct fips_result_head *head = &study->head;
    /* Slices of frames that draw more or fewer add up to no one frame's count. */
    uint64_t repeats = study->has_refused ? FIPS_MIN(study->repeats, frame_draws) : frame_draws,
             draws = due_draws(study, frame_draws);
    bool is_first = !head->rounds && study->variant == first_variant(study);
    uint64_t missing = draws - repeats, missed = head->draws - head->repeats;
    if (is_first || missing > missed || (missing == missed && repeats < head->repeats)) {
        head->draws = draws;
        head->repeats = repeats;
    }
    if (missing && !head->refusal)
        head->refusal = FIPS_REFUSED_OTHER_FRAMES;
    study->repeats = 0;
    study->has_refused = false;
}

bool fips_study_gathers(struct fips_study *study, struct fips_task_result *result)
{
    struct fips_task_result *sum = &study->gathered;
    bool goes_on = result->has_more_bands && result->repeats;
    if (study->has_looked || (!study->band && !goes_on))
        return false;
    /* Each band has all the draws, so the whole rests on as few as the worst band does. */
    bool is_worst = !study->band || result->draws - result->repeats > sum->draws - sum->repeats;
    uint64_t draws = is_worst ? result->draws : sum->draws,
             repeats = is_worst ? result->repeats : sum->repeats;
    study->cost_ns = study->band ? result->cost_ns : 0;
    fips_task_result_add(sum, result);
    sum->draws = draws;
    sum->repeats = repeats;
    study->band++;
    if (goes_on)
        return true;
    fips_task_result_clear(result);
    *result = *sum;
    *sum = (struct fips_task_result){0};
    return false;
}

/* Where more turns add much time, they double, so that no probe takes much longer than the last.
 * Once they add none, only a few invocations can still be looping, and they grow faster. If the
 * guarded source is refused, the look will say what is wrong. */
static bool take_probe(struct fips_study *study, const struct fips_task_result *result)
{
    double ns = (double)(result->variant.serial_ns + result->variant.busiest_ns);
    uint32_t turns = FIPS_MAX(study->turns, FIRST_TURNS);
    bool has_grown = ns > 1.5 * study->probe_ns;
    study->first_probe_ns = study->turns ? FIPS_MIN(study->first_probe_ns, ns) : ns;
    double usual_ns = FIPS_MAX(study->gpu_ns, study->first_probe_ns);
    study->is_done =
        ns > RUNAWAY_FACTOR * usual_ns && has_grown &&
        (ns > runaway_ns || (turns > LONG_LOOP_TURNS && ns > runaway_ns / RUNAWAY_FACTOR));
    study->has_probed = !result->repeats || turns >= ENOUGH_TURNS;
    study->probe_ns = ns;
    study->head.refusal = study->is_done ? FIPS_REFUSED_RUNAWAY : FIPS_NOT_REFUSED;
    study->turns = study->is_done ? turns : turns * (!has_grown ? 32 : ns < usual_ns * 2 ? 8 : 2);
    return study->is_done;
}

bool fips_study_take(struct fips_study *study, const struct fips_task_result *result)
{
    if (probes(study))
        return take_probe(study, result);
    if (!study->has_looked)
        return take_look(study, result);
    uint8_t *count = &study->pair_counts[study->variant];
    struct fips_pair *pair = &study->pairs[study->variant][*count];
    fips_work_add(&pair->as_is, &result->as_is);
    fips_work_add(&pair->variant, &result->variant);
    study->cost_ns = *count || study->edit ? result->cost_ns : study->cost_ns;
    study->repeats += result->repeats;
    study->has_refused |= result->refusal != FIPS_NOT_REFUSED;
    study->head.refusal = study->head.refusal ? study->head.refusal : result->refusal;
    if (study->kind == FIPS_STUDY_WHY)
        fips_facts_add(&study->why.facts, &result->facts);
    if ((study->skipped = result->stopped_at))
        return false;
    if (!study->repeats)
        return study->is_done = true;

    note_coverage(study, result->draws);
    ++*count;
    if (study->kind == FIPS_STUDY_TRIAL) {
        end_trial_round(study);
        return true;
    }
    while (++study->variant < FIPS_WHY_VARIANTS)
        if (needs(study, study->variant))
            return false;
    end_why_round(study);
    return true;
}
