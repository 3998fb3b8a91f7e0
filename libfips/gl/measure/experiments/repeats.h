/* The repeats of one draw or dispatch: the state that each has, and what is measured of it. These
 * need an entered kit. */
#pragma once

#include "gl/measure/experiments/copies.h"
#include "gl/measure/experiments/scissors.h"
#include "gl/measure/experiments/stand_ins.h"
#include "gl/measure/experiments/stopwatch.h"
#include "gl/measure/experiments/storage.h"
#include "gl/measure/experiments/textures.h"

/* Set the first six members. */
struct fips_repeats {
    struct fips_kit *kit;
    struct fips_stopwatch *watch;
    struct fips_stand_ins *stand_ins;
    struct fips_copies *copies;
    const struct fips_task *task;
    struct fips_task_result *result;

    struct fips_origins origins;
    const struct fips_copy *copy; /* if the variant has one */
    struct fips_textures textures;
    struct fips_stores stores;
    struct fips_task_result stored; /* how the two sides' stores differ */
    bool is_banded;                 /* the draws must stay out of the rows below the region */
    struct fips_repeat {
        enum fips_side side;
        bool only_compiles; /* the driver compiles at a first draw, even one that leaves no pixel */
        bool checks_races;  /* it is the original again, to be compared with itself */
    } all[2 * FIPS_SIDES];
    size_t count, next;
    bool has_failed;

    struct fips_scissors scissors;
    size_t changes;
    GLuint primitives_query;
    struct fips_work work[FIPS_SIDES];
    struct fips_facts facts;
};

/* Plans the task's repeats of the next draw, which goes to `target`. That is zeroed for a dispatch.
 * May compile. */
enum fips_refusal fips_repeats_plan(struct fips_repeats *repeats,
                                    const struct fips_draw_target *target, GLenum mode);

/* Around each, while `next` is short of `count`. The stand-ins must be prepared. If beginning
 * fails, nothing may be drawn, and there is no end. */
bool fips_repeats_begin(struct fips_repeats *repeats);
void fips_repeats_end(struct fips_repeats *repeats);

/* After the last, or after a failure. */
void fips_repeats_finish(struct fips_repeats *repeats);
