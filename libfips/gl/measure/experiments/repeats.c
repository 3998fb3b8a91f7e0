#include "gl/measure/experiments/repeats.h"

#include "gl/measure/experiments/refusals.h"

static bool has_copy(enum fips_variant variant)
{
    return variant == FIPS_VARIANT_FLAT || variant == FIPS_VARIANT_FLAT_SCISSORED ||
           variant == FIPS_VARIANT_EDITED;
}

static void list_repeats(struct fips_repeats *repeats)
{
    const struct fips_task *task = repeats->task;
    repeats->count = repeats->next = 0;
    if (fips_task_marks(task)) {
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

enum fips_refusal fips_repeats_plan(struct fips_repeats *repeats,
                                    const struct fips_draw_target *target, GLenum mode,
                                    struct fips_text *log)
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
    bool needs_textures = task->variant == FIPS_VARIANT_SMALL_TEXTURES;
    if ((needs_textures || (task->variant == FIPS_VARIANT_SCISSORED && task->is_first)) &&
        !fips_textures_find(&repeats->textures, kit, repeats->copies->schedule, &repeats->origins,
                            target->size, &repeats->facts) &&
        needs_textures)
        return FIPS_REFUSED_DELETED;
    return has_copy(task->variant) ? find_copy(repeats, target, log) : FIPS_NOT_REFUSED;
}

static enum fips_variant variant_of(const struct fips_repeats *repeats)
{
    return repeats->all[repeats->next].side == FIPS_SIDE_VARIANT || fips_task_marks(repeats->task)
               ? repeats->task->variant
               : FIPS_VARIANT_AS_IS;
}

static bool is_scissored(const struct fips_repeats *repeats)
{
    return repeats->all[repeats->next].only_compiles ||
           variant_of(repeats) == FIPS_VARIANT_SCISSORED ||
           variant_of(repeats) == FIPS_VARIANT_FLAT_SCISSORED;
}

static bool is_timed(const struct fips_repeats *repeats)
{
    return repeats->task->kind == FIPS_TASK_TIME && !repeats->all[repeats->next].only_compiles;
}

void fips_repeats_begin(struct fips_repeats *repeats)
{
    struct fips_kit *kit = repeats->kit;
    enum fips_variant variant = variant_of(repeats);
    kit->BindFramebuffer(GL_DRAW_FRAMEBUFFER,
                         repeats->stand_ins->framebuffers[repeats->all[repeats->next].side]);
    repeats->changes = kit->change_count;
    if (fips_task_marks(repeats->task))
        fips_marking_begin(&repeats->stand_ins->marking, kit);
    if (is_scissored(repeats))
        fips_scissors_narrow(&repeats->scissors, kit,
                             is_timed(repeats) && repeats->task->scissors_all ? 0 : 1);
    if (variant == FIPS_VARIANT_SMALL_TEXTURES)
        fips_textures_replace(&repeats->textures, kit);
    if (has_copy(variant)) {
        kit->UseProgram(repeats->copy->program);
        fips_uniforms_copy(&repeats->copy->uniforms, kit, repeats->copy->program);
    }
    if (repeats->task->kind == FIPS_TASK_COUNT && kit->has_primitive_queries) {
        kit->GenQueries(1, &repeats->primitives_query);
        kit->BeginQuery(GL_PRIMITIVES_GENERATED, repeats->primitives_query);
    }
    if (is_timed(repeats))
        fips_stopwatch_begin_lap(repeats->watch, kit);
}

void fips_repeats_end(struct fips_repeats *repeats)
{
    struct fips_kit *kit = repeats->kit;
    enum fips_variant variant = variant_of(repeats);
    if (is_timed(repeats))
        repeats->work[repeats->all[repeats->next].side] =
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
    if (is_scissored(repeats))
        fips_scissors_restore(&repeats->scissors, kit);
    if (fips_task_marks(repeats->task))
        fips_marking_end(&repeats->stand_ins->marking, kit);
    fips_kit_undo(kit, repeats->changes);
    repeats->next++;
}
