#include "gl/measure/experiments/experiments.h"

#include <stdlib.h>

#include "analysis/subjects.h"
#include "gl/measure/experiments/refusals.h"
#include "gl/measure/experiments/regions.h"
#include "gl/measure/experiments/repeats.h"
#include "gl/measure/filmstrip/helper.h"

struct fips_experiments {
    struct fips_schedule *schedule;
    const struct fips_catalog *catalog;
    struct fips_stopwatch watch;
    struct fips_kit kit;
    struct fips_stand_ins stand_ins;
    struct fips_copies copies;
    struct fips_repeats repeats;
    bool is_loaded, is_able;
    struct fips_window window; /* its size is zero unless the last swap measured it */
    bool awaits_window;        /* the last swap came before an experiment was due */

    struct fips_task task; /* of this frame */
    struct fips_task_result result;
    uint64_t first_cost_ns; /* up to the end of its first repeat, or 0 */
    bool was_offered;       /* the call that is starting came to fips_experiments_repeat */
    bool was_repeated;      /* and was repeated */
};

struct fips_experiments *fips_experiments_create(struct fips_timer *timer,
                                                 struct fips_schedule *schedule)
{
    struct fips_experiments *experiments = calloc(1, sizeof *experiments);
    if (!experiments)
        return NULL;
    experiments->copies.schedule = experiments->schedule = schedule;
    experiments->catalog = fips_recorder_setup(timer->state->recorder)->catalog;
    experiments->watch.timer = timer;
    experiments->kit.state = timer->state;
    experiments->repeats =
        (struct fips_repeats){&experiments->kit,    &experiments->watch, &experiments->stand_ins,
                              &experiments->copies, &experiments->task,  &experiments->result};
    return experiments;
}

void fips_experiments_destroy(struct fips_experiments *experiments)
{
    if (!experiments)
        return;
    fips_task_result_clear(&experiments->result);
    fips_copies_clear(&experiments->copies, NULL);
    free(experiments);
}

static void refuse(struct fips_experiments *experiments, enum fips_refusal refusal)
{
    if (!experiments->result.refusal)
        experiments->result.refusal = refusal;
}

static void enter(struct fips_experiments *experiments)
{
    fips_stopwatch_start(&experiments->watch);
    fips_kit_enter(&experiments->kit);
}

/* Whether we may draw, blit and wait now. If so, the program's work is done. */
static enum fips_refusal take_over_gpu(struct fips_experiments *experiments)
{
    fips_kit_suspend_queries(&experiments->kit);
    enum fips_refusal refusal = fips_refusal_of_moment(&experiments->kit);
    /* Asking after a feature that the context lacks does no harm. */
    fips_kit_failed(&experiments->kit);
    if (!refusal) {
        fips_kit_suspend_condition(&experiments->kit, true);
        fips_stopwatch_drain(&experiments->watch);
    }
    return refusal;
}

static void leave(struct fips_experiments *experiments)
{
    fips_stopwatch_settle(&experiments->watch);
    fips_kit_leave(&experiments->kit);
    experiments->result.cost_ns += fips_stopwatch_stop(&experiments->watch);
}

/* The pixels of the repeats so far cannot be read. */
static void lose_pixels(struct fips_experiments *experiments, enum fips_refusal refusal)
{
    refuse(experiments, refusal);
    experiments->result.repeats = 0;
}

void fips_experiments_give_way(struct fips_experiments *experiments)
{
    struct fips_kit *kit = &experiments->kit;
    struct fips_stand_ins *stand_ins = &experiments->stand_ins;
    if (!*stand_ins->framebuffers || !fips_state_may_ask(kit->state))
        return;
    if (kit->state->list_mode) {
        lose_pixels(experiments, FIPS_REFUSED_LIST);
        fips_stand_ins_delete(stand_ins, kit);
        return;
    }
    enter(experiments);
    struct fips_draw_target now;
    enum fips_refusal refusal = FIPS_NOT_REFUSED;
    if (experiments->task.kind == FIPS_TASK_TIME || experiments->task.kind == FIPS_TASK_PROBE ||
        (refusal = take_over_gpu(experiments))) {
        fips_stand_ins_delete(stand_ins, kit);
    } else {
        bool is_shown =
            fips_target_describe(kit, stand_ins->target.pass, &experiments->window, &now) &&
            now.all_images == stand_ins->target.all_images &&
            fips_size_equal(now.size, stand_ins->target.size);
        fips_kit_failed(kit);
        if (!fips_stand_ins_collect(stand_ins, kit, &experiments->task, is_shown,
                                    &experiments->result))
            refusal = FIPS_REFUSED_DRIVER;
    }
    if (refusal)
        lose_pixels(experiments, refusal);
    leave(experiments);
}

void fips_experiments_binding(struct fips_experiments *experiments, GLenum target, GLuint name)
{
    const GLuint *own = experiments->stand_ins.framebuffers;
    if ((name && (name == own[FIPS_SIDE_AS_IS] || name == own[FIPS_SIDE_VARIANT])) ||
        (target != GL_READ_FRAMEBUFFER && name != experiments->kit.state->scope.draw_framebuffer))
        fips_experiments_give_way(experiments);
}

void fips_experiments_query_starting(struct fips_experiments *experiments)
{
    const struct fips_gl_state *state = experiments->kit.state;
    experiments->kit.queries_are_fresh |= !state->counting_queries;
}

void fips_experiments_set_condition(struct fips_experiments *experiments, GLuint query, GLenum mode)
{
    struct fips_gl_state *state = experiments->kit.state;
    if (state->list_mode)
        state->group->lists_hold_queries = true;
    /* Beginning it again is an error, which leaves the first in force. */
    else if (!query || !experiments->kit.condition.query)
        experiments->kit.condition = (struct fips_condition){query, mode};
}

/* In this frame, since its first repeat. */
static uint64_t spent_ns(const struct fips_experiments *experiments)
{
    return experiments->first_cost_ns ? experiments->result.cost_ns - experiments->first_cost_ns
                                      : 0;
}

/* Narrows the target to what this task needs of it, and returns the band that holds that. Empty if
 * the draw cannot reach a later band. The first band takes every draw, for its primitives. */
static struct fips_box narrow_to_band(struct fips_experiments *experiments,
                                      struct fips_draw_target *target)
{
    const struct fips_task *task = &experiments->task;
    struct fips_box reach = target->region, band = fips_box_of(target->size);
    if (task->kind != FIPS_TASK_TIME && task->kind != FIPS_TASK_PROBE)
        band = fips_region_of_band(target, task->band);
    experiments->result.has_more_bands |=
        band.height && reach.y + reach.height > band.y + band.height;
    experiments->repeats.is_banded = band.y > 0;
    target->region = fips_box_intersect(reach, band);
    if (!target->region.width && !task->band)
        target->region = (struct fips_box){0, 0, 1, 1};
    return band;
}

static enum fips_refusal prepare_target(struct fips_experiments *experiments,
                                        struct fips_draw_target *target)
{
    struct fips_box band = narrow_to_band(experiments, target);
    if (!target->region.width)
        experiments->repeats.count = 0;
    else if (!fips_stand_ins_prepare(
                 &experiments->stand_ins, &experiments->kit, &experiments->task, target, band,
                 spent_ns(experiments) > experiments->task.most_ns / 2, &experiments->result))
        return FIPS_REFUSED_TARGET;
    return FIPS_NOT_REFUSED;
}

static enum fips_refusal prepare(struct fips_experiments *experiments, uint32_t pass, GLenum mode)
{
    struct fips_kit *kit = &experiments->kit;
    struct fips_repeats *repeats = &experiments->repeats;
    struct fips_draw_target target = {0};
    bool is_dispatch = mode == FIPS_DISPATCH_MODE;
    fips_origins_find(kit, &repeats->origins, is_dispatch);
    enum fips_refusal refusal =
        is_dispatch && !repeats->origins.count
            ? FIPS_REFUSED_DRIVER
            : fips_refusal_of_draw(kit, experiments->schedule, &repeats->origins);
    if (refusal)
        return refusal;
    if (!is_dispatch) {
        if (!fips_target_describe(kit, pass, &experiments->window, &target))
            return FIPS_REFUSED_TARGET;
        target.region = fips_region_of_draw(kit, &target, &repeats->origins, mode);
        if (!fips_target_tested_planes(kit, &target) && (*target.colours || target.colours[1]))
            target.planes = target.depth_stencil = 0;
    }
    uint64_t bytes = fips_region_bytes(&target, target.region);
    if (bytes > FIPS_MAX_EXPERIMENT_BYTES)
        return FIPS_REFUSED_MEMORY;
    if ((refusal = take_over_gpu(experiments)) ||
        (refusal = fips_repeats_plan(repeats, &target, mode)))
        return refusal;
    if (bytes + 2 * repeats->stores.bytes > FIPS_MAX_EXPERIMENT_BYTES)
        return FIPS_REFUSED_MEMORY;
    fips_kit_failed(kit);
    if (!is_dispatch && (refusal = prepare_target(experiments, &target)))
        return refusal;
    if (kit->ended_bits)
        experiments->result.comparison.not_compared |= 1U << FIPS_OUTPUT_QUERY;
    fips_kit_suspend_condition(kit, false);
    return FIPS_NOT_REFUSED;
}

static bool is_subject(const struct fips_experiments *experiments, uint32_t row)
{
    return fips_subject_has_row(experiments->catalog, experiments->task.subject,
                                &experiments->catalog->rows[row]);
}

static enum fips_refusal begin_draw(struct fips_experiments *experiments, uint32_t row, GLenum mode)
{
    if (experiments->kit.state->list_mode)
        return FIPS_REFUSED_LIST;
    if (!experiments->is_loaded) {
        fips_stopwatch_start(&experiments->watch);
        experiments->is_able = fips_kit_load(&experiments->kit, &experiments->kit.state->driver);
        experiments->is_loaded = true;
        experiments->result.cost_ns += fips_stopwatch_stop(&experiments->watch);
    }
    if (!experiments->is_able)
        return FIPS_REFUSED_OLD_CONTEXT;
    enter(experiments);
    enum fips_refusal refusal = prepare(experiments, experiments->catalog->rows[row].pass, mode);
    if (refusal)
        leave(experiments);
    return refusal;
}

static void end_draw(struct fips_experiments *experiments)
{
    struct fips_task_result *result = &experiments->result;
    struct fips_repeats *repeats = &experiments->repeats;
    fips_repeats_finish(repeats);
    experiments->was_repeated = !fips_kit_failed(&experiments->kit) && !repeats->has_failed;
    if (experiments->was_repeated) {
        result->repeats++;
        fips_work_add(&result->as_is, &repeats->work[FIPS_SIDE_AS_IS]);
        fips_work_add(&result->variant, &repeats->work[FIPS_SIDE_VARIANT]);
        fips_facts_add(&result->facts, &repeats->facts);
    } else {
        refuse(experiments, FIPS_REFUSED_DRIVER);
    }
    leave(experiments);
    if (!experiments->first_cost_ns)
        experiments->first_cost_ns = result->cost_ns;
}

/* Whether this draw of the subject's is for this frame to repeat. */
static bool is_in_turn(struct fips_experiments *experiments)
{
    const struct fips_task *task = &experiments->task;
    struct fips_task_result *result = &experiments->result;
    if (result->draws < task->skipped || result->stopped_at)
        return false;
    if (!result->draws || result->draws == task->skipped ||
        result->cost_ns - experiments->first_cost_ns <= task->most_ns)
        return true;
    result->stopped_at = result->draws;
    if (task->kind != FIPS_TASK_TIME)
        refuse(experiments, FIPS_REFUSED_TIME);
    return false;
}

static bool begin_next(struct fips_experiments *experiments)
{
    struct fips_repeats *repeats = &experiments->repeats;
    bool has_begun = repeats->next < repeats->count && fips_repeats_begin(repeats);
    if (!has_begun)
        end_draw(experiments);
    return has_begun;
}

bool fips_experiments_repeat(struct fips_experiments *experiments, uint32_t row, GLenum mode)
{
    experiments->was_offered =
        fips_state_may_ask(experiments->kit.state) && is_subject(experiments, row);
    if (!experiments->was_offered || !is_in_turn(experiments))
        return false;
    enum fips_refusal refusal = begin_draw(experiments, row, mode);
    refuse(experiments, refusal);
    return !refusal && begin_next(experiments);
}

bool fips_experiments_repeat_again(struct fips_experiments *experiments)
{
    fips_repeats_end(&experiments->repeats);
    return begin_next(experiments);
}

void fips_experiments_meet(struct fips_experiments *experiments, uint32_t row,
                           enum fips_refusal refusal)
{
    enum fips_op op = experiments->catalog->rows[row].op;
    /* A repeat writes the same as its draw. */
    if (!experiments->was_repeated)
        fips_stand_ins_miss(&experiments->stand_ins, op);
    experiments->kit.queries_are_fresh &= !(fips_op_traits[op] & FIPS_RENDERS);
    if (is_subject(experiments, row)) {
        if (!experiments->result.draws++)
            experiments->result.is_awaited =
                fips_schedule_meet(experiments->schedule, &experiments->task);
        if (!experiments->was_offered)
            refuse(experiments, refusal);
    }
    experiments->was_offered = experiments->was_repeated = false;
}

static bool is_due(const struct fips_experiments *experiments)
{
    return experiments->task.kind || experiments->schedule->has_offer ||
           fips_schedule_is_due(experiments->schedule, experiments->watch.timer->clock->now_ns);
}

void fips_experiments_swapping(struct fips_experiments *experiments)
{
    fips_experiments_give_way(experiments);
    experiments->awaits_window = !is_due(experiments);
    experiments->window.size = (struct fips_size){0};
    if (experiments->awaits_window || !experiments->schedule->is_busy)
        return;
    struct fips_helper helper = {.driver = &experiments->kit.state->driver};
    fips_stopwatch_start(&experiments->watch);
    if (fips_helper_begin(&helper))
        experiments->window = helper.window;
    fips_helper_end(&helper);
    experiments->result.cost_ns += fips_stopwatch_stop(&experiments->watch);
}

static void delete_copies(struct fips_experiments *experiments)
{
    enter(experiments);
    fips_copies_clear(&experiments->copies, &experiments->kit);
    fips_sample_programs_delete(&experiments->stand_ins.sample_programs, &experiments->kit);
    leave(experiments);
}

bool fips_experiments_begin_frame(struct fips_experiments *experiments)
{
    fips_experiments_give_way(experiments);
    /* Frames without an experiment do not show their draws. */
    experiments->kit.queries_are_fresh = false;
    if (*experiments->stand_ins.framebuffers)
        return true;
    if (experiments->copies.uses && !experiments->schedule->is_busy &&
        fips_state_may_time(experiments->kit.state))
        delete_copies(experiments);
    if (!experiments->task.kind && !experiments->schedule->has_offer &&
        (experiments->awaits_window || !is_due(experiments))) {
        fips_schedule_note_idle(experiments->schedule);
        return false;
    }
    fips_stopwatch_start(&experiments->watch);
    experiments->task =
        fips_schedule_exchange(experiments->schedule, &experiments->task, &experiments->result);
    fips_task_result_clear(&experiments->result);
    experiments->stand_ins.copies = 0;
    experiments->first_cost_ns = 0;
    experiments->result.cost_ns = fips_stopwatch_stop(&experiments->watch);
    return experiments->task.kind;
}
