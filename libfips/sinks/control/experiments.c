#include "sinks/control/experiments.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/trials.h"
#include "analysis/why.h"

static bool is_recording(const struct fips_schedule *schedule, struct fips_text *complaint)
{
    struct fips_recorder_state state = fips_recorder_state(schedule->recorder);
    if (state.paused || !state.recording)
        fips_text_add(complaint, "experiments need a run that is recording");
    return !complaint->length;
}

void fips_control_ask_why(struct fips_schedule *schedule, struct fips_text *keys,
                          struct fips_text *complaint)
{
    if (!is_recording(schedule, complaint))
        return;
    fips_schedule_ask_why(schedule);
    fips_text_add(keys, ",\"await\":\"results why\"");
}

void fips_control_ask_trial(struct fips_schedule *schedule, const char *request,
                            struct fips_text *keys, struct fips_text *complaint)
{
    uint64_t number = is_recording(schedule, complaint)
                          ? fips_schedule_ask_trial(schedule, request, complaint)
                          : 0;
    if (number)
        fips_text_format(keys, ",\"await\":\"results %" PRIu64 "\"", number);
}

static void add_text(struct fips_text *keys, struct fips_text *text)
{
    fips_text_add(keys, ",\"text\":");
    fips_text_json(keys, fips_text_string(text), text->length);
    fips_text_free(text);
}

static void add_why(const struct fips_schedule *schedule, struct fips_text *keys)
{
    struct fips_source scene = fips_schedule_scene(schedule);
    enum fips_by by = fips_recorder_setup(schedule->recorder)->settings->by;
    struct fips_text text = {0};
    fips_why_print(&text, &scene, by);
    if (!text.length)
        fips_text_add(&text, "no shader takes 2% or more of this scene's GPU time\n");
    add_text(keys, &text);
    fips_text_add(keys, ",\"why\":");
    fips_why_list(keys, &scene, by);
}

static void add_trial(const struct fips_catalog *catalog, const struct fips_trial *trial,
                      struct fips_text *keys)
{
    struct fips_text text = {0};
    fips_trial_print(&text, catalog, trial, 2);
    add_text(keys, &text);
    fips_text_add(keys, ",\"trial\":");
    fips_trial_json(catalog, trial, keys);
}

void fips_control_fetch_results(const struct fips_schedule *schedule, const char *what,
                                struct fips_text *keys, struct fips_text *complaint)
{
    const struct fips_catalog *catalog = &schedule->run->catalog;
    const struct fips_trial *trial = NULL;
    bool is_why = strcmp(what, "why") == 0;
    uint64_t number = strtoull(what, NULL, 10);
    while ((trial = fips_trial_next(catalog, trial)) && trial->head.number != number)
        continue;
    if (!is_why && !trial) {
        fips_text_add(complaint, "results takes 'why', or the number of a trial");
        return;
    }
    bool is_done = is_why ? !schedule->is_asked_why : !fips_schedule_has_trial(schedule, number);
    if (!is_done && !is_recording(schedule, complaint))
        return;
    fips_text_format(keys, ",\"done\":%s", is_done ? "true" : "false");
    if (is_done && is_why)
        add_why(schedule, keys);
    else if (is_done)
        add_trial(catalog, trial, keys);
}
