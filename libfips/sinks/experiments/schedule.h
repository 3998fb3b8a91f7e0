/* Chooses the process's next experiment, when the budget has room for it, and keeps the results.
 * It follows the run's totals, so that each scene's most expensive rows come first. */
#pragma once

#include "analysis/run.h"
#include "analysis/summary.h"
#include "recorder/recorder.h"
#include "sinks/experiments/budget.h"
#include "sinks/experiments/edits.h"
#include "sinks/experiments/sources.h"
#include "sinks/experiments/study.h"
#include "sinks/writer.h"

enum {
    FIPS_MAX_EDITS = FIPS_MAX_TRIAL_REQUESTS,
    FIPS_MAX_STUDIES = FIPS_MAX_EDITS + 24
};

/* Set the first three members, and zero the rest. The recorder's lock guards it. */
struct fips_schedule {
    struct fips_recorder *recorder;
    struct fips_run *run;
    struct fips_writer *writer;
    _Atomic uint64_t due_ns;     /* there is nothing to do before this */
    atomic_bool is_busy;         /* variant programs may be needed again */
    atomic_bool has_offer;       /* every context should ask for the task */
    _Atomic uint32_t idle_epoch; /* of the last frame that a context began without a task */

    struct fips_sources sources;
    struct fips_budget budget;
    struct fips_study *studies[FIPS_MAX_STUDIES];
    size_t study_count;
    struct fips_study *offered; /* to the contexts, as `task`; or NULL */
    struct fips_task task;
    uint64_t offered_frame, tasks_offered;
    uint64_t optimiser_ns, waited_ns; /* until when tasks wait for the driver's; and for how long */
    uint64_t delay_frames;            /* from the offer to the first frame that the task is for */
    bool is_met;                      /* a context has drawn the task's subject, in `met_frame` */
    uint64_t met_frame;
    unsigned awaited_results;    /* from the contexts that drew it then */
    struct fips_task_result sum; /* of the results that have come */

    uint64_t scene;         /* the run's count of them, when the next three were true */
    struct fips_map chosen; /* the identities of this scene's studies */
    uint64_t look_ns;       /* when to look for new subjects next */
    uint64_t idle_ns;       /* since the look before that */
    uint64_t pictures;      /* begun so far */
    bool is_held;           /* until a recorded scene is known */
    bool is_asked_why;      /* by fips ctl, until it has been answered */

    struct fips_edit *edits[FIPS_MAX_EDITS]; /* oldest request first */
    size_t edit_count;
    uint64_t poll_ns; /* when to look at their files next */
};

extern const struct fips_sink_calls fips_schedule_sink;

/* Whether the settings can lead to any experiment. */
bool fips_schedule_is_needed(const struct fips_settings *settings);

/* Takes up the settings' --try. Warns on failure. */
void fips_schedule_start(struct fips_schedule *schedule);

static inline bool fips_schedule_is_due(const struct fips_schedule *schedule, uint64_t now_ns)
{
    return now_ns >= atomic_load_explicit(&schedule->due_ns, memory_order_relaxed);
}

/* For a context that begins a frame without asking for a task. A task that is offered later in that
 * frame would miss its draws, and so waits for the next. */
static inline void fips_schedule_note_idle(struct fips_schedule *schedule)
{
    atomic_store_explicit(
        &schedule->idle_epoch,
        atomic_load_explicit(fips_recorder_setup(schedule->recorder)->epoch, memory_order_relaxed),
        memory_order_relaxed);
}

/* At a context's first draw of the task's subject. Whether its result will be waited for: those of
 * all contexts that draw the subject in one frame are added up. Takes the lock. */
bool fips_schedule_meet(struct fips_schedule *schedule, const struct fips_task *task);

/* Takes the result of a context's last task, which may be none, and gives its task for the open
 * frame. All contexts get the same one, until one of them has met the subject. Takes the lock. */
struct fips_task fips_schedule_exchange(struct fips_schedule *schedule,
                                        const struct fips_task *task,
                                        struct fips_task_result *result);

/* fips_sources_next. Takes the lock. */
bool fips_schedule_next_source(const struct fips_schedule *schedule, const char **list,
                               const char *stage, const char **text);

/* The rest serves fips ctl, and needs the lock. */

/* Explains the current scene's most expensive rows afresh. */
void fips_schedule_ask_why(struct fips_schedule *schedule);

/* Begins a trial, and watches its file. Returns its number, or 0 with the reason in `complaint`. */
uint64_t fips_schedule_ask_trial(struct fips_schedule *schedule, const char *request,
                                 struct fips_text *complaint);

bool fips_schedule_has_trial(const struct fips_schedule *schedule, uint64_t number);

/* The current scene, or the whole run while there is none. */
struct fips_source fips_schedule_scene(const struct fips_schedule *schedule);
