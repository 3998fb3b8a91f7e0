#include "sinks/experiments/studies.h"

#include <stdlib.h>

#include "analysis/trials.h"
#include "analysis/why.h"
#include "runtime/messages.h"
#include "sinks/experiments/records.h"

struct fips_source fips_schedule_scene(const struct fips_schedule *schedule)
{
    const struct fips_run *run = schedule->run;
    const struct fips_segment *scene = fips_run_scene(run);
    return (struct fips_source){&run->catalog, &run->totals,
                                scene ? UINT64_C(1) << (scene - run->totals.segments) : 0};
}

void fips_studies_publish(struct fips_schedule *schedule, const struct fips_study *study)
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

/* Its frame is one that is known to lie in the current scene. */
struct fips_study *fips_studies_add(struct fips_schedule *schedule, enum fips_study_kind kind,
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

void fips_studies_remove(struct fips_schedule *schedule, struct fips_study *study)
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

bool fips_studies_have(const struct fips_schedule *schedule, enum fips_study_kind kind)
{
    for (size_t i = 0; i < schedule->study_count; i++)
        if (schedule->studies[i]->kind == kind)
            return true;
    return false;
}

/* A failed edit is a warning. Explanations come with the live tables, and in the final report. */
static void announce(struct fips_schedule *schedule, const struct fips_study *study)
{
    const struct fips_settings *settings = fips_schedule_settings(schedule);
    struct fips_source scene = fips_schedule_scene(schedule);
    struct fips_text text = {.columns = fips_stderr.terminal.columns};
    if (study->kind == FIPS_STUDY_TRIAL && (!settings->quiet || !study->head.rounds))
        fips_trial_print(&text, scene.catalog, &study->trial, 0);
    if (study->kind == FIPS_STUDY_WHY && !fips_studies_have(schedule, FIPS_STUDY_WHY)) {
        schedule->is_asked_why = false;
        if (settings->why && !settings->quiet && (settings->period || settings->interval_s))
            fips_why_print(&text, &scene, settings->by);
    }
    if (text.length)
        fips_messages_print(&text);
    fips_text_free(&text);
}

void fips_studies_finish(struct fips_schedule *schedule, struct fips_study *study)
{
    struct fips_study finished = *study;
    fips_studies_remove(schedule, study);
    announce(schedule, &finished);
}
