#include "gl/measure/experiments/stand_ins.h"

#include <string.h>

#include "gl/measure/experiments/comparing.h"

/* Copying the planes can cost far more than a small draw. A row's draws that alternate with others'
 * are timed against older ones, which hide a little less. */
enum {
    FREE_COPIES = 4,
    REPEATS_PER_COPY = 32
};

/* Under marking's state, which has no colour mask. Marks are taken from white. Where a comparison
 * cannot copy the program's colours, grey lets blending show a change in either direction. */
static bool create(struct fips_stand_ins *stand_ins, struct fips_kit *kit,
                   const struct fips_task *task, struct fips_comparison *comparison)
{
    struct fips_draw_target own =
        fips_task_marks(task) ? fips_marking_target(&stand_ins->target) : stand_ins->target;
    size_t changes = kit->change_count;
    bool is_made = true, compares = task->kind == FIPS_TASK_COMPARE;
    fips_marking_begin(&stand_ins->marking, kit);
    for (int side = 0; is_made && side < (fips_task_has_one_side(task) ? 1 : FIPS_SIDES); side++) {
        stand_ins->framebuffers[side] = fips_target_create(kit, &own);
        is_made = stand_ins->framebuffers[side];
        if (is_made)
            fips_target_fill(kit, &own, compares ? 0.5F : 1);
        if (is_made && compares)
            comparison->not_compared |= fips_target_copy_colours(kit, &own);
    }
    fips_marking_end(&stand_ins->marking, kit);
    fips_kit_undo(kit, changes);
    stand_ins->planes = FIPS_LOST;
    stand_ins->colours = FIPS_FRESH;
    stand_ins->tested_planes = 0;
    if (!is_made)
        fips_stand_ins_delete(stand_ins, kit);
    return is_made;
}

/* An opaque draw against older depths hides less than the real one, and so hides no difference.
 * These draws may show other pixels, or other colours. */
static bool depends_on_other_draws(const struct fips_kit *kit, GLbitfield tested_planes)
{
    const struct fips_driver *driver = kit->driver;
    GLint depth_test =
        tested_planes & GL_DEPTH_BUFFER_BIT ? fips_kit_integer(kit, GL_DEPTH_FUNC) : 0;
    return driver->IsEnabled(GL_BLEND) ||
           (!driver->is_es && driver->IsEnabled(GL_COLOR_LOGIC_OP)) ||
           tested_planes & GL_STENCIL_BUFFER_BIT || depth_test == GL_EQUAL ||
           depth_test == GL_NOTEQUAL;
}

bool fips_stand_ins_are_for(const struct fips_stand_ins *stand_ins, struct fips_draw_target target)
{
    target.region = stand_ins->target.region;
    return *stand_ins->framebuffers && memcmp(&target, &stand_ins->target, sizeof target) == 0;
}

static bool planes_will_do(const struct fips_stand_ins *stand_ins, const struct fips_task *task,
                           uint64_t repeats)
{
    if (stand_ins->planes != FIPS_STALE || task->kind == FIPS_TASK_PICTURE)
        return stand_ins->planes == FIPS_FRESH;
    return task->kind == FIPS_TASK_COMPARE ||
           stand_ins->copies >= FREE_COPIES + repeats / REPEATS_PER_COPY;
}

bool fips_stand_ins_prepare(struct fips_stand_ins *stand_ins, struct fips_kit *kit,
                            const struct fips_task *task, const struct fips_draw_target *target,
                            struct fips_box band, bool is_hurried, struct fips_task_result *result)
{
    /* New contents would wipe out the differences so far, so a comparison first collects those. */
    bool will_do = fips_stand_ins_are_for(stand_ins, *target) &&
                   (task->kind != FIPS_TASK_COMPARE ||
                    stand_ins->colours >= (is_hurried ? FIPS_STALE : FIPS_FRESH));
    bool is_within = fips_box_holds(stand_ins->target.region, target->region);
    struct fips_draw_target own = *target;
    own.region = !will_do ? target->region : is_within ? stand_ins->target.region : band;
    target = &own;
    if (*stand_ins->framebuffers && !(will_do && is_within)) {
        if (!fips_stand_ins_collect(stand_ins, kit, task, false, result))
            return false;
        kit->BindFramebuffer(GL_DRAW_FRAMEBUFFER, kit->draw_framebuffer);
    }
    stand_ins->target = *target;
    stand_ins->marking.counts = task->kind == FIPS_TASK_COUNT;
    if (!*stand_ins->framebuffers && !create(stand_ins, kit, task, &result->comparison))
        return false;
    GLbitfield tested = fips_target_tested_planes(kit, target);
    if (task->kind == FIPS_TASK_COMPARE && stand_ins->colours != FIPS_FRESH &&
        depends_on_other_draws(kit, tested))
        result->comparison.not_compared |= 1U << FIPS_OUTPUT_INTERLEAVING;
    if (tested && !planes_will_do(stand_ins, task, result->repeats)) {
        stand_ins->copies++;
        for (int side = 0; side < FIPS_SIDES && stand_ins->framebuffers[side]; side++) {
            kit->BindFramebuffer(GL_DRAW_FRAMEBUFFER, stand_ins->framebuffers[side]);
            if (!fips_target_copy_planes(kit, target))
                return false;
        }
        stand_ins->planes = FIPS_FRESH;
    }
    stand_ins->tested_planes |= tested;
    return true;
}

void fips_stand_ins_miss(struct fips_stand_ins *stand_ins, enum fips_op op)
{
    if (op == FIPS_OP_SHADER) {
        stand_ins->planes = FIPS_MIN(stand_ins->planes, FIPS_STALE);
        stand_ins->colours = FIPS_MIN(stand_ins->colours, FIPS_STALE);
    } else if (fips_op_traits[op] & FIPS_RENDERS || op == FIPS_OP_CLEAR_TEX_IMAGE ||
               op == FIPS_OP_COPY_IMAGE) {
        stand_ins->planes = stand_ins->colours = FIPS_LOST;
    } else if (op == FIPS_OP_READ_PIXELS || op == FIPS_OP_GET_TEX_IMAGE ||
               op == FIPS_OP_COPY_TEX_IMAGE || op == FIPS_OP_GENERATE_MIPMAP) {
        /* The program may use a difference now that later draws will cover. */
        stand_ins->colours = FIPS_LOST;
    }
}

bool fips_stand_ins_collect(struct fips_stand_ins *stand_ins, struct fips_kit *kit,
                            const struct fips_task *task, bool is_shown,
                            struct fips_task_result *result)
{
    bool is_read = !fips_task_marks(task) ||
                   fips_marking_collect(&stand_ins->marking, kit, *stand_ins->framebuffers,
                                        &stand_ins->target, is_shown, result);
    if (task->kind == FIPS_TASK_COMPARE)
        fips_compare_outputs(result, kit, &stand_ins->sample_programs, stand_ins->framebuffers,
                             &stand_ins->target, stand_ins->tested_planes);
    fips_stand_ins_delete(stand_ins, kit);
    return is_read;
}

void fips_stand_ins_delete(struct fips_stand_ins *stand_ins, const struct fips_kit *kit)
{
    kit->DeleteFramebuffers(FIPS_SIDES, stand_ins->framebuffers);
    memset(stand_ins->framebuffers, 0, sizeof stand_ins->framebuffers);
}
