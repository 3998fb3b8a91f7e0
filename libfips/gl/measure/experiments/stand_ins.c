#include "gl/measure/experiments/stand_ins.h"

#include <string.h>

#include "gl/measure/experiments/comparing.h"

/* Copying the planes can cost far more than a small draw. A row's draws that alternate with others'
 * are timed against older ones, which hide a little less. */
enum {
    FREE_COPIES = 4,
    REPEATS_PER_COPY = 32
};

/* Under marking's state, which has no colour mask. */
static bool create(struct fips_stand_ins *stand_ins, struct fips_kit *kit,
                   const struct fips_task *task)
{
    struct fips_draw_target own =
        fips_task_marks(task) ? fips_marking_target(&stand_ins->target) : stand_ins->target;
    size_t switched = kit->switched_count;
    bool is_made = true;
    fips_marking_begin(&stand_ins->marking, kit);
    for (int side = 0; is_made && side < (fips_task_marks(task) ? 1 : FIPS_SIDES); side++) {
        stand_ins->framebuffers[side] = fips_target_create(kit, &own);
        is_made = stand_ins->framebuffers[side];
        if (is_made && task->kind == FIPS_TASK_COMPARE)
            fips_target_copy_colours(kit, &own);
    }
    fips_marking_end(&stand_ins->marking, kit);
    fips_kit_unswitch(kit, switched);
    stand_ins->planes = FIPS_PLANES_LOST;
    if (!is_made)
        fips_stand_ins_delete(stand_ins, kit);
    return is_made;
}

bool fips_stand_ins_prepare(struct fips_stand_ins *stand_ins, struct fips_kit *kit,
                            const struct fips_task *task, const struct fips_draw_target *target,
                            struct fips_task_result *result)
{
    if (*stand_ins->framebuffers && memcmp(target, &stand_ins->target, sizeof *target) != 0 &&
        !fips_stand_ins_collect(stand_ins, kit, task, false, result))
        return false;
    stand_ins->target = *target;
    stand_ins->marking.counts = task->kind == FIPS_TASK_COUNT;
    if (!*stand_ins->framebuffers && !create(stand_ins, kit, task))
        return false;
    bool will_do = stand_ins->planes == FIPS_PLANES_EQUAL ||
                   (stand_ins->planes == FIPS_PLANES_STALE && task->kind != FIPS_TASK_PICTURE &&
                    stand_ins->copies >= FREE_COPIES + result->repeats / REPEATS_PER_COPY);
    if (will_do || !fips_target_tested_planes(kit, target))
        return true;
    stand_ins->copies++;
    for (int side = 0; side < FIPS_SIDES && stand_ins->framebuffers[side]; side++) {
        kit->BindFramebuffer(GL_DRAW_FRAMEBUFFER, stand_ins->framebuffers[side]);
        if (!fips_target_copy_planes(kit, target))
            return false;
    }
    stand_ins->planes = FIPS_PLANES_EQUAL;
    return true;
}

bool fips_stand_ins_collect(struct fips_stand_ins *stand_ins, struct fips_kit *kit,
                            const struct fips_task *task, bool is_shown,
                            struct fips_task_result *result)
{
    bool is_read = !fips_task_marks(task) ||
                   fips_marking_collect(&stand_ins->marking, kit, *stand_ins->framebuffers,
                                        &stand_ins->target, is_shown);
    if (task->kind == FIPS_TASK_COMPARE)
        fips_comparison_add(&result->comparison, kit, stand_ins->framebuffers, &stand_ins->target);
    fips_stand_ins_delete(stand_ins, kit);
    return is_read;
}

void fips_stand_ins_delete(struct fips_stand_ins *stand_ins, const struct fips_kit *kit)
{
    kit->DeleteFramebuffers(FIPS_SIDES, stand_ins->framebuffers);
    memset(stand_ins->framebuffers, 0, sizeof stand_ins->framebuffers);
}

void fips_stand_ins_finish(struct fips_stand_ins *stand_ins, struct fips_task_result *result)
{
    if (stand_ins->marking.counts) {
        result->facts.pixels = stand_ins->marking.pixels;
        result->facts.fragments = stand_ins->marking.fragments;
    }
    fips_marking_take(&stand_ins->marking, &result->picture);
    stand_ins->copies = 0;
}
