/* Copies of the program's GLSL programs, with one stage replaced. All but the last call need an
 * entered kit. */
#pragma once

#include "gl/measure/experiments/targets.h"
#include "gl/measure/experiments/uniforms.h"
#include "sinks/experiments/schedule.h"

enum {
    FIPS_MAX_COPIES = 32
};

struct fips_copy {
    uint64_t key, last_use; /* 0 in a free slot */
    GLuint program;
    enum fips_refusal refusal;
    uint64_t salt; /* goes into a comment in each source, unless it is 0 */
    struct fips_text log;
    struct fips_uniforms uniforms;
};

/* Set the schedule, and zero the rest. */
struct fips_copies {
    const struct fips_schedule *schedule;
    uint64_t uses;                 /* 0 while it has none */
    struct fips_heard_code *heard; /* see statistics.c */
    struct fips_copy all[FIPS_MAX_COPIES];
};

/* Whether another program may be put in use for a moment: that would destroy one that is deleted,
 * and reset the choice of subroutines. */
enum fips_refusal fips_refusal_of_copy(struct fips_kit *kit, const struct fips_origins *origins);

/* The copy with that edit, or else with a flat fragment shader for the target or an empty compute
 * shader; made if need be. */
const struct fips_copy *fips_copy_find(struct fips_copies *copies, struct fips_kit *kit,
                                       const struct fips_origins *origins,
                                       const struct fips_edited_stage *edit,
                                       const struct fips_draw_target *target);

/* A program for the caller to delete, with the edit unless that is NULL. No cache has its sources,
 * so the driver really compiles them. */
GLuint fips_copy_link_afresh(struct fips_copies *copies, struct fips_kit *kit,
                             const struct fips_origins *origins,
                             const struct fips_edited_stage *edit);

/* Without a kit, it makes no GL call, and leaves the programs to go with their context. */
void fips_copies_clear(struct fips_copies *copies, const struct fips_kit *kit);
