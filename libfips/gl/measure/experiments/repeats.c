#include "gl/measure/experiments/repeats.h"

#include "gl/measure/experiments/statistics.h"
#include "records/renderers.h"
#include "sinks/experiments/loop_guard.h"

static bool has_copy(enum fips_variant variant)
{
    return variant == FIPS_VARIANT_FLAT || variant == FIPS_VARIANT_FLAT_SCISSORED ||
           variant == FIPS_VARIANT_EDITED;
}

static bool is_dispatch(const struct fips_repeats *repeats)
{
    return fips_last_stage(&repeats->origins) == FIPS_STAGE_COMPUTE;
}

static void list_repeats(struct fips_repeats *repeats)
{
    const struct fips_task *task = repeats->task;
    repeats->count = repeats->next = 0;
    repeats->has_failed = false;
    if (fips_task_has_one_side(task)) {
        if (task->kind == FIPS_TASK_PROBE && task->is_first)
            repeats->all[repeats->count++] = (struct fips_repeat){FIPS_SIDE_AS_IS, true};
        repeats->all[repeats->count++] = (struct fips_repeat){FIPS_SIDE_AS_IS};
        return;
    }
    for (int turn = 0; turn < FIPS_SIDES; turn++) {
        enum fips_side side = (turn + task->variant_leads) % FIPS_SIDES;
        /* The scissor's is the first pair, and the scissor needs no other code. */
        bool is_new =
            task->variant == FIPS_VARIANT_SCISSORED
                ? !turn
                : side == FIPS_SIDE_VARIANT && task->variant != FIPS_VARIANT_FLAT_SCISSORED;
        if (task->kind == FIPS_TASK_TIME && task->is_first && is_new)
            repeats->all[repeats->count++] = (struct fips_repeat){side, true};
        repeats->all[repeats->count++] = (struct fips_repeat){side};
    }
}

static enum fips_refusal find_copy(struct fips_repeats *repeats,
                                   const struct fips_draw_target *target, struct fips_text *log)
{
    enum fips_refusal refusal = fips_refusal_of_copy(repeats->kit, &repeats->origins);
    if (refusal)
        return refusal;
    repeats->copy = fips_copy_find(repeats->copies, repeats->kit, &repeats->origins,
                                   repeats->task->edit, target);
    if (!log->length)
        fips_text_add(log, fips_text_string(&repeats->copy->log));
    return repeats->copy->refusal;
}

/* Once for each study. A software renderer has nothing to say. */
static void ask_compiler(struct fips_repeats *repeats)
{
    const struct fips_task *task = repeats->task;
    struct fips_task_result *result = repeats->result;
    struct fips_code_facts original[FIPS_SHADER_STAGES] = {0}, edited[FIPS_SHADER_STAGES] = {0};
    if ((task->kind != FIPS_TASK_COUNT && task->kind != FIPS_TASK_COMPARE) || !task->is_first ||
        result->repeats || !repeats->origins.count ||
        fips_renderer_has(repeats->kit->driver->renderer, FIPS_QUIRK_SOFTWARE))
        return;
    fips_statistics_find(repeats->copies, repeats->kit, &repeats->origins, NULL, original);
    if (task->edit)
        fips_statistics_find(repeats->copies, repeats->kit, &repeats->origins, task->edit, edited);
    result->code[0] = original[task->edit ? task->edit->stage : fips_last_stage(&repeats->origins)];
    result->code[1] = task->edit ? edited[task->edit->stage] : original[FIPS_STAGE_VERTEX];
}

enum fips_refusal fips_repeats_plan(struct fips_repeats *repeats,
                                    const struct fips_draw_target *target, GLenum mode)
{
    const struct fips_task *task = repeats->task;
    struct fips_kit *kit = repeats->kit;
    list_repeats(repeats);
    repeats->work[0] = repeats->work[1] = (struct fips_work){0};
    repeats->facts =
        (struct fips_facts){.has_triangles = mode >= GL_TRIANGLES && mode != GL_LINES_ADJACENCY &&
                                             mode != GL_LINE_STRIP_ADJACENCY,
                            .is_blended = kit->driver->IsEnabled(GL_BLEND),
                            .samples = (uint64_t)target->samples};
    if (is_dispatch(repeats))
        repeats->facts = (struct fips_facts){.is_compute = true};
    bool needs_textures = task->variant == FIPS_VARIANT_SMALL_TEXTURES,
         describes =
             task->is_first && (is_dispatch(repeats) ? task->kind == FIPS_TASK_COUNT
                                                     : task->variant == FIPS_VARIANT_SCISSORED);
    if ((needs_textures || describes) &&
        !fips_textures_find(&repeats->textures, kit, repeats->copies->schedule, &repeats->origins,
                            target->size, &repeats->facts) &&
        needs_textures)
        return FIPS_REFUSED_DELETED;
    enum fips_refusal refusal = has_copy(task->variant)
                                    ? find_copy(repeats, target, &repeats->result->log)
                                    : FIPS_NOT_REFUSED;
    if (refusal || (refusal = fips_stores_find(
                        &repeats->stores, kit, &repeats->origins,
                        needs_textures || describes ||
                            (task->edit && repeats->copy->uniforms.may_store_to_inputs))))
        return refusal;
    for (size_t i = 0; i < repeats->stores.count; i++)
        repeats->facts.images += repeats->stores.all[i].kind == FIPS_PORT_IMAGE;
    ask_compiler(repeats);
    return FIPS_NOT_REFUSED;
}

static enum fips_variant variant_of(const struct fips_repeats *repeats)
{
    const struct fips_repeat *repeat = &repeats->all[repeats->next];
    return (repeat->side == FIPS_SIDE_VARIANT && !repeat->checks_races) ||
                   fips_task_has_one_side(repeats->task)
               ? repeats->task->variant
               : FIPS_VARIANT_AS_IS;
}

static bool is_scissored(const struct fips_repeats *repeats)
{
    return repeats->all[repeats->next].only_compiles ||
           variant_of(repeats) == FIPS_VARIANT_SCISSORED ||
           variant_of(repeats) == FIPS_VARIANT_FLAT_SCISSORED;
}

static bool sets_scissors(const struct fips_repeats *repeats)
{
    return !is_dispatch(repeats) && (is_scissored(repeats) || repeats->is_banded);
}

static bool marks(const struct fips_repeats *repeats)
{
    return !is_dispatch(repeats) && fips_task_marks(repeats->task);
}

static bool is_timed(const struct fips_repeats *repeats)
{
    return (repeats->task->kind == FIPS_TASK_TIME || repeats->task->kind == FIPS_TASK_PROBE) &&
           !repeats->all[repeats->next].only_compiles;
}

bool fips_repeats_begin(struct fips_repeats *repeats)
{
    struct fips_kit *kit = repeats->kit;
    const struct fips_task *task = repeats->task;
    const struct fips_repeat *repeat = &repeats->all[repeats->next];
    enum fips_variant variant = variant_of(repeats);
    if (!fips_stores_replace(&repeats->stores, kit,
                             task->kind == FIPS_TASK_COMPARE ? repeat->side : 0,
                             variant == FIPS_VARIANT_SMALL_TEXTURES)) {
        fips_stores_restore(&repeats->stores, kit);
        repeats->has_failed = true;
        return false;
    }
    if (!is_dispatch(repeats))
        kit->BindFramebuffer(GL_DRAW_FRAMEBUFFER, repeats->stand_ins->framebuffers[repeat->side]);
    repeats->changes = kit->change_count;
    if (marks(repeats))
        fips_marking_begin(&repeats->stand_ins->marking, kit);
    uint32_t side = is_timed(repeats) && task->scissors_all ? 0 : 1;
    if (sets_scissors(repeats))
        fips_scissors_narrow(&repeats->scissors, kit,
                             is_scissored(repeats) ? (struct fips_box){0, 0, side, side}
                                                   : repeats->stand_ins->target.region,
                             !is_scissored(repeats));
    if (variant == FIPS_VARIANT_SMALL_TEXTURES)
        fips_textures_replace(&repeats->textures, kit);
    if (has_copy(variant)) {
        kit->UseProgram(repeats->copy->program);
        fips_uniforms_copy(&repeats->copy->uniforms, kit, repeats->copy->program);
    }
    if (task->kind == FIPS_TASK_PROBE)
        kit->Uniform1iv(kit->GetUniformLocation(repeats->copy->program, FIPS_TURNS_UNIFORM), 1,
                        &(GLint){repeat->only_compiles ? 0 : (GLint)task->most_turns});
    if (task->kind == FIPS_TASK_COUNT && !task->band && marks(repeats) &&
        kit->has_primitive_queries) {
        kit->GenQueries(1, &repeats->primitives_query);
        kit->BeginQuery(GL_PRIMITIVES_GENERATED, repeats->primitives_query);
    }
    if (is_timed(repeats))
        fips_stopwatch_begin_lap(repeats->watch, kit);
    return true;
}

/* Invocations that race, as to append to a list, give other results each time. So where a
 * dispatch's stores differ, the original is run once more, to see whether it even agrees with
 * itself. */
static void compare_stores(struct fips_repeats *repeats, bool checks_races)
{
    struct fips_task_result again = {0}, *stored = &repeats->stored;
    fips_stores_compare(&repeats->stores, repeats->kit, checks_races ? &again : stored);
    if (again.comparison.differing_outputs) {
        fips_task_result_clear(stored);
        stored->comparison.not_compared = 1U << FIPS_OUTPUT_RACES;
    }
    fips_task_result_clear(&again);
    if (!checks_races && stored->comparison.differing_outputs && is_dispatch(repeats))
        repeats->all[repeats->count++] =
            (struct fips_repeat){FIPS_SIDE_VARIANT, .checks_races = true};
}

void fips_repeats_end(struct fips_repeats *repeats)
{
    struct fips_kit *kit = repeats->kit;
    enum fips_variant variant = variant_of(repeats);
    if (is_timed(repeats))
        repeats->work[repeats->task->kind == FIPS_TASK_PROBE ? FIPS_SIDE_VARIANT
                                                             : repeats->all[repeats->next].side] =
            fips_stopwatch_end_lap(repeats->watch, kit);
    if (repeats->primitives_query) {
        kit->EndQuery(GL_PRIMITIVES_GENERATED);
        repeats->facts.primitives = fips_kit_take_result(kit, repeats->primitives_query, false);
        repeats->primitives_query = 0;
    }
    if (has_copy(variant))
        kit->UseProgram(repeats->origins.current);
    if (variant == FIPS_VARIANT_SMALL_TEXTURES)
        fips_textures_restore(&repeats->textures, kit);
    if (sets_scissors(repeats))
        fips_scissors_restore(&repeats->scissors, kit);
    if (marks(repeats))
        fips_marking_end(&repeats->stand_ins->marking, kit);
    fips_kit_undo(kit, repeats->changes);
    fips_stores_restore(&repeats->stores, kit);
    repeats->has_failed |= fips_kit_failed(kit);
    if (++repeats->next == repeats->count && repeats->task->kind == FIPS_TASK_COMPARE)
        compare_stores(repeats, repeats->all[repeats->next - 1].checks_races);
}

void fips_repeats_finish(struct fips_repeats *repeats)
{
    fips_task_result_add(repeats->result, &repeats->stored);
    fips_task_result_clear(&repeats->stored);
    fips_stores_delete(&repeats->stores, repeats->kit);
}
