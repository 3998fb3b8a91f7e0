#include "sinks/experiments/schedule.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/subjects.h"
#include "base/clock.h"
#include "runtime/messages.h"
#include "sinks/experiments/records.h"
#include "sinks/experiments/studies.h"
#include "sinks/experiments/trials.h"
#include "system/tasks.h"

enum {
    FRAMES_TO_KNOW_SCENE = 8, /* a shader's first four are timed */
    PATIENT_FRAMES = 64,      /* for a subject to be drawn */
    SUBJECTS_PER_KEY = 6,
    MAX_PICTURES = 256
};
static const double least_percent = 2, overdraft_ns = 400e6, overdraft_share = 0.05;
/* Of the wall time, which includes them: 8.5% of that slows the program by 9.3%. */
static const struct fips_budget_shares asked_shares = {0.085, 0.04}, picture_shares = {0.045, 0.01};
static const uint64_t least_idle_ns = 250 * FIPS_MS, most_idle_ns = 8 * FIPS_SECOND,
                      poll_period_ns = 100 * FIPS_MS;

static bool takes_pictures(const struct fips_settings *settings)
{
    return *settings->output && (settings->why || settings->by == FIPS_BY_DRAW);
}

bool fips_schedule_is_needed(const struct fips_settings *settings)
{
    return takes_pictures(settings) || settings->why || *settings->trial || settings->control;
}

static bool knows_scene(const struct fips_run *run)
{
    return fips_run_scene(run) && fips_run_scene(run)->sums.frames >= FRAMES_TO_KNOW_SCENE;
}

static uint64_t identity_of(const struct fips_schedule *schedule, enum fips_study_kind kind,
                            struct fips_subject subject)
{
    return fips_subject_identity(&schedule->run->catalog, subject) + kind;
}

/* A trial holds in any scene. */
static void forget_scene(struct fips_schedule *schedule)
{
    for (size_t i = schedule->study_count; i-- > 0;)
        if (schedule->studies[i]->kind != FIPS_STUDY_TRIAL)
            fips_studies_remove(schedule, schedule->studies[i]);
    fips_map_clear(&schedule->chosen, NULL);
    fips_schedule_look_soon(schedule);
}

static void choose_line(struct fips_schedule *schedule, enum fips_study_kind kind,
                        struct fips_subject subject, const struct fips_line *line, bool is_top)
{
    const struct fips_catalog *catalog = &schedule->run->catalog;
    uint64_t identity = identity_of(schedule, kind, subject);
    struct fips_study *study = NULL;
    /* Room is left for trials. */
    if (fips_map_get(&schedule->chosen, identity) ||
        schedule->study_count >= FIPS_MAX_STUDIES - FIPS_MAX_EDITS ||
        !(study = fips_studies_add(schedule, kind, subject, line)))
        return;
    fips_map_put(&schedule->chosen, identity, 1);
    study->is_top = is_top;
    schedule->pictures += kind == FIPS_STUDY_PICTURE;
    if (kind == FIPS_STUDY_WHY)
        study->why.has_branches = fips_sources_have_branches(&schedule->sources, catalog,
                                                             fips_subject_shader(catalog, subject));
    fips_studies_publish(schedule, study);
}

static void choose_among(struct fips_schedule *schedule, enum fips_by by, bool explains,
                         bool pictures)
{
    struct fips_source scene = fips_schedule_scene(schedule);
    struct fips_summary summary;
    bool is_built = fips_summary_init(&summary, &scene, 1, &(struct fips_view){.by = by});
    for (size_t i = 0, taken = 0; is_built && i < summary.line_count && taken < SUBJECTS_PER_KEY;
         i++) {
        const struct fips_line *line = &summary.lines[i];
        struct fips_subject subject = fips_subject_of_line(&summary, line);
        if (!subject.name || line->percent < least_percent)
            continue;
        bool is_top = !taken && (by == FIPS_BY_DRAW) ==
                                    (fips_schedule_settings(schedule)->by == FIPS_BY_DRAW);
        if (explains)
            choose_line(schedule, FIPS_STUDY_WHY, subject, line, is_top);
        /* A dispatch touches no pixel, and its pass has a thumbnail. */
        if (pictures && !line->is_compute)
            choose_line(schedule, FIPS_STUDY_PICTURE, subject, line, is_top);
        taken++;
    }
    fips_summary_free(&summary);
}

/* Returns whether a later look might find more. */
static bool look(struct fips_schedule *schedule)
{
    const struct fips_settings *settings = fips_schedule_settings(schedule);
    bool explains = schedule->is_asked_why ||
                    (settings->why && schedule->run->catalog.results.last_why < FIPS_MAX_WHYS);
    bool pictures = takes_pictures(settings) && schedule->pictures < MAX_PICTURES &&
                    schedule->writer->file.fd >= 0;
    if ((explains || pictures) && settings->by == FIPS_BY_DRAW)
        choose_among(schedule, FIPS_BY_DRAW, explains, pictures);
    if (explains || pictures)
        choose_among(schedule, FIPS_BY_OP, explains, pictures);
    schedule->is_asked_why &= fips_studies_have(schedule, FIPS_STUDY_WHY);
    return fips_trials_begin_waiting(schedule) || pictures || (explains && settings->why);
}

static void follow_frame(void *sink, const struct fips_frame *frame)
{
    struct fips_schedule *schedule = sink;
    /* A short program could end before its first frames had all their neighbours. */
    if (!knows_scene(schedule->run) && schedule->run->queue.count > FRAMES_TO_KNOW_SCENE)
        fips_run_catch_up(schedule->run);
    if (schedule->scene != schedule->run->segments_opened)
        forget_scene(schedule);
    schedule->scene = schedule->run->segments_opened;
    if (schedule->is_held && knows_scene(schedule->run))
        schedule->due_ns = 0;
    if (schedule->edit_count && frame->start_ns >= schedule->poll_ns) {
        schedule->poll_ns = frame->start_ns + poll_period_ns;
        fips_trials_poll_files(schedule);
    }
}

static void keep_source(void *sink, const struct fips_shader_source *source)
{
    struct fips_schedule *schedule = sink;
    const struct fips_settings *settings = fips_schedule_settings(schedule);
    if (settings->why || *settings->trial || settings->control)
        fips_sources_add(&schedule->sources, source->hash, source->text, source->length);
}

static void stop(void *sink)
{
    struct fips_schedule *schedule = sink;
    struct fips_run *run = schedule->run;
    fips_run_catch_up(run);
    const struct fips_settings *settings = fips_schedule_settings(schedule);
    if (run->totals.sums.frames && !schedule->budget.until_ns && settings->why)
        fips_warn("no experiment was made: no scene lasted for %d frames", FRAMES_TO_KNOW_SCENE);
    while (schedule->study_count)
        fips_studies_remove(schedule, *schedule->studies);
    fips_task_result_clear(&schedule->sum);
    schedule->due_ns = schedule->look_ns = UINT64_MAX;
}

const struct fips_sink_calls fips_schedule_sink = {
    .frame = follow_frame, .source = keep_source, .stop = stop};

void fips_schedule_ask_why(struct fips_schedule *schedule)
{
    if (!fips_studies_have(schedule, FIPS_STUDY_WHY))
        forget_scene(schedule);
    schedule->is_asked_why = true;
}

static bool is_offered(const struct fips_schedule *schedule, const struct fips_task *task)
{
    return schedule->offered && task->number == schedule->task.number;
}

bool fips_schedule_meet(struct fips_schedule *schedule, const struct fips_task *task)
{
    fips_recorder_lock(schedule->recorder);
    bool is_awaited =
        is_offered(schedule, task) && (!schedule->is_met || schedule->met_frame == task->frame);
    if (is_awaited) {
        schedule->is_met = true;
        schedule->met_frame = task->frame;
        schedule->awaited_results++;
    }
    fips_recorder_unlock(schedule->recorder);
    return is_awaited;
}

static void describe_runaway(struct fips_catalog *catalog, struct fips_study *study)
{
    const char *lines = study->edit->loop_lines;
    struct fips_text log = {0};
    fips_text_format(&log, "%s %s had not ended after %" PRIu32 " turns.",
                     strchr(lines, ',') ? "One of the loops in lines" : "The loop in line", lines,
                     study->turns);
    study->trial.log = fips_catalog_add_string(catalog, fips_text_string(&log), FIPS_MAX_LOG_BYTES);
    fips_text_free(&log);
}

static void take_sum(struct fips_schedule *schedule)
{
    struct fips_study *study = schedule->offered;
    const struct fips_task *task = &schedule->task;
    struct fips_task_result *result = &schedule->sum;
    schedule->offered = NULL;
    schedule->task.frame = schedule->met_frame;
    if (fips_study_retries(study, result) || fips_study_gathers(study, result))
        return;
    if (task->kind == FIPS_TASK_PICTURE)
        fips_record_picture(schedule->writer, task, result);
    if (task->kind == FIPS_TASK_COMPARE) {
        fips_record_comparison(schedule->writer, task, study->head.number, &result->comparison);
        study->trial.log = fips_catalog_add_string(
            &schedule->run->catalog, fips_text_string(&result->log), FIPS_MAX_LOG_BYTES);
    }
    bool has_changed = fips_study_take(study, result);
    if (study->head.refusal == FIPS_REFUSED_RUNAWAY)
        describe_runaway(&schedule->run->catalog, study);
    if (has_changed)
        fips_studies_publish(schedule, study);
    if (study->is_done)
        fips_studies_finish(schedule, study);
}

static void take_result(struct fips_schedule *schedule, const struct fips_task *task,
                        struct fips_task_result *result)
{
    fips_budget_spend(&schedule->budget, result->cost_ns);
    if (!result->is_awaited || !is_offered(schedule, task))
        return;
    fips_task_result_add(&schedule->sum, result);
    if (!--schedule->awaited_results)
        take_sum(schedule);
}

static void give_up(struct fips_schedule *schedule, struct fips_study *study)
{
    if (!study->head.rounds)
        study->head.refusal = FIPS_REFUSED_GONE;
    fips_studies_publish(schedule, study);
    fips_studies_finish(schedule, study);
}

/* Lowest first. The top row's picture takes one frame. Then a trial gets its first interval, and
 * the top row all its rounds. Every other row gets its picture and an answer before any gets a
 * better one, and objects before their shaders. */
static double rank(const struct fips_study *study)
{
    double rounds = (double)study->head.rounds;
    if (study->kind == FIPS_STUDY_TRIAL)
        return rounds < FIPS_LEAST_ROUNDS_FOR_INTERVAL ? -4 : -2;
    if (study->is_top)
        return study->kind == FIPS_STUDY_PICTURE ? -5 : rounds ? -1 : -3;
    return rounds + (study->head.subject.by == FIPS_BY_OP ? 0.5 : 0);
}

static struct fips_study *find_next(const struct fips_schedule *schedule)
{
    struct fips_study *best = NULL;
    for (size_t i = 0; i < schedule->study_count; i++) {
        struct fips_study *study = schedule->studies[i];
        if (!best || rank(study) < rank(best) ||
            (rank(study) == rank(best) &&
             (study->gpu_ns > best->gpu_ns ||
              (study->gpu_ns == best->gpu_ns && study->kind < best->kind))))
            best = study;
    }
    return best;
}

/* Under --overhead, timing keeps the other half. */
static struct fips_budget_shares shares_for(const struct fips_schedule *schedule,
                                            const struct fips_study *study)
{
    const struct fips_settings *settings = fips_schedule_settings(schedule);
    double half = settings->overhead_percent / 100 / 2;
    if (half > 0)
        return (struct fips_budget_shares){half, half};
    return settings->why || (study && study->kind != FIPS_STUDY_PICTURE) ? asked_shares
                                                                         : picture_shares;
}

/* The driver's compiling overspends, once for each variant. A short run would end before that was
 * made up, so a first answer may be had on credit. */
static double overdraft_for(const struct fips_schedule *schedule, const struct fips_study *study)
{
    const struct fips_settings *settings = fips_schedule_settings(schedule);
    if (!study || (study->kind == FIPS_STUDY_PICTURE && !settings->why) ||
        settings->overhead_percent > 0)
        return 0;
    if (study->kind == FIPS_STUDY_TRIAL)
        return study->head.rounds < FIPS_LEAST_TRIAL_ROUNDS ? overdraft_ns : 0;
    double so_far_ns = (double)schedule->run->totals.sums.duration_ns;
    return study->head.rounds ? 0
           : study->is_top && *settings->trial
               ? overdraft_ns
               : FIPS_MIN(overdraft_ns, overdraft_share * so_far_ns);
}

/* An edit that the driver has yet to optimise would be timed against an original that it has. A
 * program that compiles all the time gets its answers all the same. The first pauses are short,
 * because switching debug output also wakes radeonsi's optimiser for a moment. */
static bool awaits_optimiser(struct fips_schedule *schedule, uint64_t now_ns)
{
    static const uint64_t longest_pause_ns = 100 * FIPS_MS, patience_ns = 5 * FIPS_SECOND;
    if (schedule->task.kind != FIPS_TASK_TIME || schedule->waited_ns >= patience_ns ||
        !(fips_sandbox_is_open(fips_recorder_setup(schedule->recorder)->sandbox) &&
          fips_driver_is_optimising())) {
        schedule->waited_ns = 0;
        return false;
    }
    uint64_t pause_ns = FIPS_MIN(schedule->waited_ns + FIPS_MS, longest_pause_ns);
    schedule->waited_ns += pause_ns;
    schedule->due_ns = schedule->optimiser_ns = now_ns + pause_ns;
    return true;
}

static void offer_next(struct fips_schedule *schedule, uint64_t frame, uint64_t now_ns)
{
    const struct fips_run *run = schedule->run;
    bool was_busy = schedule->is_busy;
    if (now_ns >= schedule->look_ns) {
        schedule->idle_ns = FIPS_MIN(FIPS_MAX(2 * schedule->idle_ns, least_idle_ns), most_idle_ns);
        schedule->look_ns = look(schedule) ? now_ns + schedule->idle_ns : UINT64_MAX;
    }
    struct fips_study *study = find_next(schedule);
    const struct fips_frame_totals *scene = &fips_run_scene(run)->sums;
    if (study)
        schedule->task = fips_study_next(study, (double)scene->duration_ns / (double)scene->frames);
    uint64_t paid_ns =
        fips_budget_when(&schedule->budget, shares_for(schedule, study),
                         study ? fips_study_next_cost(study, &schedule->task) : 0,
                         overdraft_for(schedule, study), now_ns, run->totals.sums.cost_ns);
    paid_ns = FIPS_MAX(paid_ns, schedule->optimiser_ns);
    schedule->due_ns = study ? FIPS_MIN(paid_ns, schedule->look_ns) : schedule->look_ns;
    /* A context measures its window at the swap before a task, and only while there are studies. */
    if (study && paid_ns <= now_ns && was_busy && !awaits_optimiser(schedule, now_ns)) {
        schedule->offered = study;
        schedule->offered_frame = frame;
        bool is_late = schedule->idle_epoch == *fips_recorder_setup(schedule->recorder)->epoch;
        schedule->delay_frames = is_late + fips_study_delay(study, frame + is_late);
        schedule->is_met = false;
        schedule->awaited_results = 0;
        schedule->task.number = ++schedule->tasks_offered;
    }
}

/* Whether the offered task is for the open frame. */
static bool is_for_frame(const struct fips_schedule *schedule, uint64_t frame)
{
    return schedule->is_met ? frame == schedule->met_frame
                            : frame - schedule->offered_frame >= schedule->delay_frames;
}

struct fips_task fips_schedule_exchange(struct fips_schedule *schedule,
                                        const struct fips_task *task,
                                        struct fips_task_result *result)
{
    fips_recorder_lock(schedule->recorder);
    struct fips_recorder_state now = fips_recorder_state(schedule->recorder);
    take_result(schedule, task, result);
    /* A context gives its result at its next call, which may never come. */
    if (schedule->offered && now.frame - schedule->offered_frame >= PATIENT_FRAMES) {
        if (schedule->sum.draws)
            take_sum(schedule);
        else
            give_up(schedule, schedule->offered);
    }
    schedule->is_held = !now.recording || !knows_scene(schedule->run);
    if (schedule->is_held) {
        schedule->offered = NULL;
        schedule->due_ns = UINT64_MAX;
    }
    if (!schedule->offered)
        fips_task_result_clear(&schedule->sum);
    if (!schedule->offered && !schedule->is_held)
        offer_next(schedule, now.frame, fips_recorder_setup(schedule->recorder)->now_ns());
    schedule->task.frame = now.frame;
    schedule->has_offer = schedule->offered;
    struct fips_task next = {0};
    if (schedule->offered && is_for_frame(schedule, now.frame))
        next = schedule->task;
    else
        fips_schedule_note_idle(schedule);
    fips_recorder_unlock(schedule->recorder);
    return next;
}

bool fips_schedule_next_source(const struct fips_schedule *schedule, const char **list,
                               const char *stage, const char **text)
{
    fips_recorder_lock(schedule->recorder);
    bool is_found = fips_sources_next(&schedule->sources, list, stage, text);
    fips_recorder_unlock(schedule->recorder);
    return is_found;
}
