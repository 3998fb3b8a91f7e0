#include "sinks/experiments/trials.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/shader_lookup.h"
#include "analysis/subjects.h"
#include "runtime/messages.h"
#include "sinks/experiments/studies.h"

enum {
    MISSES_BEFORE_NOTE = 4 /* looks, which take about four seconds */
};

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
            fips_studies_remove(schedule, old);
    }
    struct fips_study *study = fips_studies_add(schedule, FIPS_STUDY_TRIAL, subject, &line);
    if (!study) {
        fips_text_format(complaint, "%s has to wait, since too many trials are running",
                         edit->request.path);
        return 0;
    }
    uint64_t number = study->head.number;
    take_edit(schedule, study, edit);
    fips_text_free(&edit->text);
    edit->is_waiting = false;
    fips_studies_publish(schedule, study);
    if (!study->edit)
        fips_studies_finish(schedule, study);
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

bool fips_trials_begin_waiting(struct fips_schedule *schedule)
{
    bool waits = false;
    for (size_t i = 0; i < schedule->edit_count; i++) {
        struct fips_edit *edit = schedule->edits[i];
        struct fips_text complaint = {0};
        if (edit->is_waiting && !begin_trial(schedule, edit, &complaint) &&
            ++edit->misses == MISSES_BEFORE_NOTE && !fips_schedule_settings(schedule)->quiet)
            note_wait(&complaint);
        if (edit->guess)
            check_guess(schedule, edit);
        fips_text_free(&complaint);
        waits |= edit->is_waiting || edit->guess;
    }
    return waits;
}

void fips_trials_poll_files(struct fips_schedule *schedule)
{
    for (size_t i = 0; i < schedule->edit_count; i++) {
        struct fips_edit *edit = schedule->edits[i];
        struct fips_text complaint = {0};
        bool was_waiting = edit->is_waiting;
        if (!fips_edit_poll(edit, &complaint))
            warn(&complaint);
        if (edit->is_waiting && !was_waiting)
            fips_schedule_look_soon(schedule);
    }
}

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
    for (const char *list = fips_schedule_settings(schedule)->trial;
         fips_trial_list_take(&list, &request);) {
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
    fips_schedule_look_soon(schedule);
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
