#include "sinks/experiments/schedule.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/shader_lookup.h"
#include "analysis/trials.h"
#include "analysis/why.h"
#include "base/clock.h"
#include "runtime/messages.h"
#include "sinks/experiments/records.h"
#include "system/tasks.h"

enum {
    FRAMES_TO_KNOW_SCENE = 8, /* a shader's first four are timed */
    PATIENT_FRAMES = 64,      /* for a subject to be drawn */
    SUBJECTS_PER_KEY = 6,
    MAX_PICTURES = 256,
    MISSES_BEFORE_NOTE = 4 /* looks, which take about four seconds */
};
static const double least_percent = 2, overdraft_ns = 400e6, overdraft_share = 0.05;
/* Of the wall time, which includes them: 8.5% of that slows the program by 9.3%. */
static const struct fips_budget_shares asked_shares = {0.085, 0.04}, picture_shares = {0.045, 0.01};
static const uint64_t least_idle_ns = 250 * FIPS_MS, most_idle_ns = 8 * FIPS_SECOND,
                      poll_period_ns = 100 * FIPS_MS;

static const struct fips_settings *settings_of(const struct fips_schedule *schedule)
{
    return fips_recorder_setup(schedule->recorder)->settings;
}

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

struct fips_source fips_schedule_scene(const struct fips_schedule *schedule)
{
    const struct fips_run *run = schedule->run;
    const struct fips_segment *scene = fips_run_scene(run);
    return (struct fips_source){&run->catalog, &run->totals,
                                scene ? UINT64_C(1) << (scene - run->totals.segments) : 0};
}

static void look_soon(struct fips_schedule *schedule)
{
    schedule->due_ns = schedule->look_ns = schedule->idle_ns = 0;
}

static uint64_t identity_of(const struct fips_schedule *schedule, enum fips_study_kind kind,
                            struct fips_subject subject)
{
    return fips_subject_identity(&schedule->run->catalog, subject) + kind;
}

static void publish(struct fips_schedule *schedule, const struct fips_study *study)
{
    struct fips_catalog *catalog = &schedule->run->catalog;
    if (study->kind == FIPS_STUDY_WHY) {
        fips_results_put_why(&catalog->results, &study->why);
        fips_record_why(schedule->writer, &study->why);
    } else if (study->kind == FIPS_STUDY_TRIAL) {
        fips_results_put_trial(&catalog->results, &study->trial);
        fips_record_trial(schedule->writer, catalog, &study->trial);
    }
}

/* NULL if there is no room. Its frame is one that is known to lie in the current scene. */
static struct fips_study *add_study(struct fips_schedule *schedule, enum fips_study_kind kind,
                                    struct fips_subject subject, const struct fips_line *line)
{
    struct fips_source scene = fips_schedule_scene(schedule);
    const struct fips_results *results = &scene.catalog->results;
    struct fips_study *study =
        schedule->study_count < FIPS_MAX_STUDIES ? calloc(1, sizeof *study) : NULL;
    if (!study)
        return NULL;
    study->kind = kind;
    study->gpu_ns = line->gpu_ms * 1e6;
    study->mean_draws = line->calls;
    study->is_compute = line->is_compute;
    study->head = (struct fips_result_head){
        subject, 1 + (kind == FIPS_STUDY_WHY ? results->last_why : results->last_trial),
        fips_run_scene(schedule->run) ? fips_run_scene(schedule->run)->sums.last_number : 0};
    schedule->is_busy = true;
    return schedule->studies[schedule->study_count++] = study;
}

static void remove_study(struct fips_schedule *schedule, struct fips_study *study)
{
    size_t at = 0;
    while (schedule->studies[at] != study)
        at++;
    schedule->studies[at] = schedule->studies[--schedule->study_count];
    schedule->offered = schedule->offered == study ? NULL : schedule->offered;
    schedule->is_busy = schedule->study_count;
    fips_task_result_clear(&study->gathered);
    free(study);
}

static bool has_study(const struct fips_schedule *schedule, enum fips_study_kind kind)
{
    for (size_t i = 0; i < schedule->study_count; i++)
        if (schedule->studies[i]->kind == kind)
            return true;
    return false;
}

/* A trial holds in any scene. */
static void forget_scene(struct fips_schedule *schedule)
{
    for (size_t i = schedule->study_count; i-- > 0;)
        if (schedule->studies[i]->kind != FIPS_STUDY_TRIAL)
            remove_study(schedule, schedule->studies[i]);
    fips_map_clear(&schedule->chosen, NULL);
    look_soon(schedule);
}

/* A failed edit is a warning. Explanations come with the live tables, and in the final report. */
static void announce(struct fips_schedule *schedule, const struct fips_study *study)
{
    const struct fips_settings *settings = settings_of(schedule);
    struct fips_source scene = fips_schedule_scene(schedule);
    struct fips_text text = {.columns = fips_stderr.terminal.columns};
    if (study->kind == FIPS_STUDY_TRIAL && (!settings->quiet || !study->head.rounds))
        fips_trial_print(&text, scene.catalog, &study->trial, 0);
    if (study->kind == FIPS_STUDY_WHY && !has_study(schedule, FIPS_STUDY_WHY)) {
        schedule->is_asked_why = false;
        if (settings->why && !settings->quiet && (settings->period || settings->interval_s))
            fips_why_print(&text, &scene, settings->by);
    }
    if (text.length)
        fips_messages_print(&text);
    fips_text_free(&text);
}

static void finish(struct fips_schedule *schedule, struct fips_study *study)
{
    struct fips_study finished = *study;
    remove_study(schedule, study);
    announce(schedule, &finished);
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
        !(study = add_study(schedule, kind, subject, line)))
        return;
    fips_map_put(&schedule->chosen, identity, 1);
    study->is_top = is_top;
    schedule->pictures += kind == FIPS_STUDY_PICTURE;
    if (kind == FIPS_STUDY_WHY)
        study->why.has_branches = fips_sources_have_branches(&schedule->sources, catalog,
                                                             fips_subject_shader(catalog, subject));
    publish(schedule, study);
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
        bool is_top = !taken && (by == FIPS_BY_DRAW) == (settings_of(schedule)->by == FIPS_BY_DRAW);
        if (explains)
            choose_line(schedule, FIPS_STUDY_WHY, subject, line, is_top);
        /* A dispatch touches no pixel, and its pass has a thumbnail. */
        if (pictures && !line->is_compute)
            choose_line(schedule, FIPS_STUDY_PICTURE, subject, line, is_top);
        taken++;
    }
    fips_summary_free(&summary);
}

/* The most expensive of the scene's shaders that match. Its name is 0 if there is none. */
static struct fips_subject find_shader(struct fips_schedule *schedule,
                                       const struct fips_lookup *lookup, struct fips_line *line)
{
    struct fips_source scene = fips_schedule_scene(schedule);
    struct fips_map called = {0};
    for (uint32_t id = 1; fips_lookup_succeeded(lookup) && id <= scene.catalog->last_name; id++)
        if (fips_map_get(&lookup->ids, id))
            fips_map_put(
                &called,
                fips_subject_identity(scene.catalog, (struct fips_subject){FIPS_BY_OP, id}), id);
    struct fips_summary summary;
    struct fips_subject found = {FIPS_BY_OP};
    bool is_built = fips_summary_init(&summary, &scene, 1, &(struct fips_view){0});
    for (size_t i = 0; is_built && i < summary.line_count && !found.name; i++) {
        struct fips_subject subject = fips_subject_of_line(&summary, &summary.lines[i]);
        if (subject.name)
            found.name =
                (uint32_t)fips_map_get(&called, fips_subject_identity(scene.catalog, subject));
        *line = summary.lines[i];
    }
    fips_summary_free(&summary);
    fips_map_clear(&called, NULL);
    return found;
}

/* The shader's name is 0, with the reason in `complaint`, if there is none to try. */
static struct fips_subject resolve(struct fips_schedule *schedule, struct fips_edit *edit,
                                   struct fips_line *line, struct fips_text *complaint)
{
    const struct fips_catalog *catalog = &schedule->run->catalog;
    struct fips_lookup lookup = fips_shader_look_up(catalog, edit->request.name);
    struct fips_subject subject = find_shader(schedule, &lookup, line);
    if (subject.name)
        edit->guess = lookup.match < FIPS_MATCH_ALL_WORDS ? subject.name : 0;
    else if (fips_lookup_succeeded(&lookup))
        fips_text_format(complaint, "this scene does not draw with '%s'", edit->request.name);
    else
        fips_lookup_explain(catalog, edit->request.name, &lookup, complaint);
    fips_map_clear(&lookup.ids, NULL);
    return subject;
}

/* "water" may have been taken for a part of "water_icon" before the level had loaded. */
static void check_guess(struct fips_schedule *schedule, struct fips_edit *edit)
{
    struct fips_lookup lookup = fips_shader_look_up(&schedule->run->catalog, edit->request.name);
    if (fips_lookup_succeeded(&lookup) && !fips_map_get(&lookup.ids, edit->guess))
        edit->read_stamp = edit->guess = 0;
    fips_map_clear(&lookup.ids, NULL);
}

/* Leaves the study without an edit if the file has none for it. */
static void take_edit(struct fips_schedule *schedule, struct fips_study *study,
                      const struct fips_edit *edit)
{
    struct fips_catalog *catalog = &schedule->run->catalog;
    struct fips_text log = {0};
    study->edit =
        fips_edited_stage_create(fips_text_string(&edit->text), edit->request.stage,
                                 &schedule->sources, catalog, study->head.subject.name, &log);
    study->trial.file = fips_catalog_add_string(catalog, edit->request.path, PATH_MAX);
    study->trial.log = fips_catalog_add_string(catalog, fips_text_string(&log), FIPS_MAX_LOG_BYTES);
    study->trial.is_unedited = study->edit && study->edit->is_unedited;
    study->trial.has_other_edits = study->edit && study->edit->has_other_edits;
    study->head.refusal = study->edit ? FIPS_NOT_REFUSED : FIPS_REFUSED_EDIT;
    fips_text_free(&log);
}

/* An earlier trial of that file ends with what it has. Returns the new one's number, or 0 with the
 * reason in `complaint`. */
static uint64_t begin_trial(struct fips_schedule *schedule, struct fips_edit *edit,
                            struct fips_text *complaint)
{
    struct fips_catalog *catalog = &schedule->run->catalog;
    struct fips_line line = {0};
    struct fips_subject subject = resolve(schedule, edit, &line, complaint);
    if (!subject.name)
        return 0;
    for (size_t i = schedule->study_count; i-- > 0;) {
        struct fips_study *old = schedule->studies[i];
        if (old->kind == FIPS_STUDY_TRIAL && old->head.subject.name == subject.name &&
            strcmp(fips_catalog_string(catalog, (uint32_t)old->trial.file), edit->request.path) ==
                0)
            remove_study(schedule, old);
    }
    struct fips_study *study = add_study(schedule, FIPS_STUDY_TRIAL, subject, &line);
    if (!study) {
        fips_text_format(complaint, "%s has to wait, since too many trials are running",
                         edit->request.path);
        return 0;
    }
    uint64_t number = study->head.number;
    take_edit(schedule, study, edit);
    fips_text_free(&edit->text);
    edit->is_waiting = false;
    publish(schedule, study);
    if (!study->edit)
        finish(schedule, study);
    return number;
}

static void warn(struct fips_text *complaint)
{
    struct fips_text shown = {0};
    fips_text_printable(&shown, fips_text_string(complaint), SIZE_MAX);
    fips_warn("--try: %s", fips_text_string(&shown));
    fips_text_free(&shown);
    fips_text_free(complaint);
}

/* It is no warning: the shader may belong to a level that has yet to load. */
static void note_wait(const struct fips_text *reason)
{
    struct fips_text note = {0};
    fips_text_add(&note, "fips: --try is waiting; so far, ");
    fips_text_printable(&note, fips_text_string(reason), SIZE_MAX);
    fips_text_add(&note, "\n");
    fips_messages_print(&note);
    fips_text_free(&note);
}

/* Returns whether a later look might find more. */
static bool look(struct fips_schedule *schedule)
{
    const struct fips_settings *settings = settings_of(schedule);
    bool explains = schedule->is_asked_why ||
                    (settings->why && schedule->run->catalog.results.last_why < FIPS_MAX_WHYS);
    bool pictures = takes_pictures(settings) && schedule->pictures < MAX_PICTURES &&
                    schedule->writer->file.fd >= 0;
    if ((explains || pictures) && settings->by == FIPS_BY_DRAW)
        choose_among(schedule, FIPS_BY_DRAW, explains, pictures);
    if (explains || pictures)
        choose_among(schedule, FIPS_BY_OP, explains, pictures);
    schedule->is_asked_why &= has_study(schedule, FIPS_STUDY_WHY);
    bool waits = false;
    for (size_t i = 0; i < schedule->edit_count; i++) {
        struct fips_edit *edit = schedule->edits[i];
        struct fips_text complaint = {0};
        if (edit->is_waiting && !begin_trial(schedule, edit, &complaint) &&
            ++edit->misses == MISSES_BEFORE_NOTE && !settings->quiet)
            note_wait(&complaint);
        if (edit->guess)
            check_guess(schedule, edit);
        fips_text_free(&complaint);
        waits |= edit->is_waiting || edit->guess;
    }
    return waits || pictures || (explains && settings->why);
}

static void poll_edits(struct fips_schedule *schedule)
{
    for (size_t i = 0; i < schedule->edit_count; i++) {
        struct fips_edit *edit = schedule->edits[i];
        struct fips_text complaint = {0};
        bool was_waiting = edit->is_waiting;
        if (!fips_edit_poll(edit, &complaint))
            warn(&complaint);
        if (edit->is_waiting && !was_waiting)
            look_soon(schedule);
    }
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
        poll_edits(schedule);
    }
}

static void keep_source(void *sink, const struct fips_shader_source *source)
{
    struct fips_schedule *schedule = sink;
    const struct fips_settings *settings = settings_of(schedule);
    if (settings->why || *settings->trial || settings->control)
        fips_sources_add(&schedule->sources, source->hash, source->text, source->length);
}

static void stop(void *sink)
{
    struct fips_schedule *schedule = sink;
    struct fips_run *run = schedule->run;
    fips_run_catch_up(run);
    const struct fips_settings *settings = settings_of(schedule);
    if (run->totals.sums.frames && !schedule->budget.until_ns && settings->why)
        fips_warn("no experiment was made: no scene lasted for %d frames", FRAMES_TO_KNOW_SCENE);
    while (schedule->study_count)
        remove_study(schedule, *schedule->studies);
    fips_task_result_clear(&schedule->sum);
    schedule->due_ns = schedule->look_ns = UINT64_MAX;
}

const struct fips_sink_calls fips_schedule_sink = {
    .frame = follow_frame, .source = keep_source, .stop = stop};

static void unwatch(struct fips_schedule *schedule, size_t at)
{
    fips_edit_destroy(schedule->edits[at]);
    for (schedule->edit_count--; at < schedule->edit_count; at++)
        schedule->edits[at] = schedule->edits[at + 1];
}

/* Takes the edit. It replaces an earlier request for the same shader and file. */
static void watch(struct fips_schedule *schedule, struct fips_edit *edit)
{
    for (size_t i = schedule->edit_count; i-- > 0;)
        if (strcmp(schedule->edits[i]->request.name, edit->request.name) == 0 &&
            strcmp(schedule->edits[i]->request.path, edit->request.path) == 0)
            unwatch(schedule, i);
    if (schedule->edit_count == FIPS_MAX_EDITS) {
        struct fips_text complaint = {0};
        fips_text_format(&complaint,
                         "only %d files are watched, so saving %s starts no more trials",
                         FIPS_MAX_EDITS, schedule->edits[0]->request.path);
        warn(&complaint);
        unwatch(schedule, 0);
    }
    schedule->edits[schedule->edit_count++] = edit;
}

/* NULL with the reason in `complaint`. */
static struct fips_edit *create_edit(const char *request, struct fips_text *complaint)
{
    struct fips_edit *edit = calloc(1, sizeof *edit);
    if (edit && fips_trial_request_parse(&edit->request, request, complaint))
        return edit;
    fips_text_add(complaint, edit ? "" : "out of memory");
    free(edit);
    return NULL;
}

void fips_schedule_start(struct fips_schedule *schedule)
{
    struct fips_text request = {0}, complaint = {0};
    for (const char *list = settings_of(schedule)->trial; fips_trial_list_take(&list, &request);) {
        struct fips_edit *edit = create_edit(fips_text_string(&request), &complaint);
        if (edit)
            watch(schedule, edit);
        else
            warn(&complaint);
    }
    fips_text_free(&request);
}

uint64_t fips_schedule_ask_trial(struct fips_schedule *schedule, const char *request,
                                 struct fips_text *complaint)
{
    struct fips_edit *edit = create_edit(request, complaint);
    fips_run_catch_up(schedule->run);
    uint64_t number =
        edit && fips_edit_poll(edit, complaint) ? begin_trial(schedule, edit, complaint) : 0;
    if (!number) {
        fips_edit_destroy(edit);
        return 0;
    }
    watch(schedule, edit);
    look_soon(schedule);
    return number;
}

bool fips_schedule_has_trial(const struct fips_schedule *schedule, uint64_t number)
{
    for (size_t i = 0; i < schedule->study_count; i++)
        if (schedule->studies[i]->kind == FIPS_STUDY_TRIAL &&
            schedule->studies[i]->head.number == number)
            return true;
    return false;
}

void fips_schedule_ask_why(struct fips_schedule *schedule)
{
    if (!has_study(schedule, FIPS_STUDY_WHY))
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
        publish(schedule, study);
    if (study->is_done)
        finish(schedule, study);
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
    publish(schedule, study);
    finish(schedule, study);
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
    const struct fips_settings *settings = settings_of(schedule);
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
    const struct fips_settings *settings = settings_of(schedule);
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
 * program that compiles all the time gets its answers all the same. */
static bool awaits_optimiser(struct fips_schedule *schedule, uint64_t now_ns)
{
    static const uint64_t look_ns = 100 * FIPS_MS, patience_ns = 5 * FIPS_SECOND;
    if (schedule->task.kind != FIPS_TASK_TIME || schedule->waited_ns >= patience_ns ||
        !(fips_sandbox_is_open(fips_recorder_setup(schedule->recorder)->sandbox) &&
          fips_driver_is_optimising())) {
        schedule->waited_ns = 0;
        return false;
    }
    schedule->waited_ns += look_ns;
    schedule->due_ns = schedule->optimiser_ns = now_ns + look_ns;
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
