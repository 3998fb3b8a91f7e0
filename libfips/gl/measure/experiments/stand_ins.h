/* The private framebuffers that take a task's repeats, and what is read from them. They last while
 * the subject draws to one target. These need an entered kit, and the GPU drained. */
#pragma once

#include "gl/measure/experiments/marking.h"
#include "gl/measure/experiments/samples.h"

enum fips_side {
    FIPS_SIDE_AS_IS,
    FIPS_SIDE_VARIANT,
    FIPS_SIDES
};

/* How a stand-in's contents compare with those of the program's framebuffer. */
enum fips_freshness {
    FIPS_LOST,  /* they may be anything */
    FIPS_STALE, /* they lack what other draws have written */
    FIPS_FRESH
};

/* Valid when zeroed. */
struct fips_stand_ins {
    GLuint framebuffers[FIPS_SIDES]; /* 0 for none; some tasks have only the first */
    struct fips_draw_target target;
    enum fips_freshness planes, colours; /* only a comparison copies the colours */
    GLbitfield tested_planes;            /* by any repeat, which may then have written to them */
    uint64_t copies;                     /* of the planes, in this task */
    struct fips_marking marking;
    struct fips_sample_programs sample_programs;
};

static inline bool fips_task_marks(const struct fips_task *task)
{
    return task->kind == FIPS_TASK_PICTURE || task->kind == FIPS_TASK_COUNT;
}

static inline bool fips_task_has_one_side(const struct fips_task *task)
{
    return fips_task_marks(task) || task->kind == FIPS_TASK_PROBE;
}

/* Makes them if need be, with the contents that the next draw will meet in the target's region. If
 * that lies outside the last one's, they take all of `band`. `is_hurried` if a
 * comparison has no time left to start afresh after other draws. */
bool fips_stand_ins_prepare(struct fips_stand_ins *stand_ins, struct fips_kit *kit,
                            const struct fips_task *task, const struct fips_draw_target *target,
                            struct fips_box band, bool is_hurried, struct fips_task_result *result);

bool fips_stand_ins_are_for(const struct fips_stand_ins *stand_ins, struct fips_draw_target target);

/* Before GPU work of the program's that is not repeated in them. Needs no context. */
void fips_stand_ins_miss(struct fips_stand_ins *stand_ins, enum fips_op op);

/* Reads what the task wants from them, and deletes them. `is_shown` if the program's draw
 * framebuffer is still their target. False if marks were lost. */
bool fips_stand_ins_collect(struct fips_stand_ins *stand_ins, struct fips_kit *kit,
                            const struct fips_task *task, bool is_shown,
                            struct fips_task_result *result);

/* Needs only a loaded kit. */
void fips_stand_ins_delete(struct fips_stand_ins *stand_ins, const struct fips_kit *kit);
