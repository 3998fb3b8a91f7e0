/* What the doctor measured, and how far that is from the truth. */
#pragma once

#include "doctor/subject.h"

enum trial_kind {
    TRIAL_BUSY,    /* the GPU always has work */
    TRIAL_STARVED, /* the frame is short of CPU */
    TRIAL_COUNT
};

struct trial {
    struct scene_size size;
    struct measurement truth;
    /* What each part adds to those before it. Hardware runs parts side by side, so that can be far
     * less than its time alone. Not taken on a software renderer, or for a starved frame. */
    struct measurement in_frame;
    struct measurement methods[FIPS_METHOD_COUNT]; /* by the method asked for */
};

struct findings {
    const char *renderer, *version;
    int frames;
    struct trial trials[TRIAL_COUNT];
    double calls_ms[PART_COUNT];    /* of each part's time alone, that inside its calls */
    struct measurement default_run; /* of the starved frame */
    struct thread_times own_times;  /* of that run, summed */
};

/* Whether other programs took the cores, which spoils the reference times. */
bool machine_was_busy(const struct findings *findings);

enum {
    GOOD_POINTS = 3,
    GOOD_PERCENT = 15
};

struct error {
    double worst_points;  /* of any share from the true one */
    double total_percent; /* of the total from the true one, with its sign */
};

struct grade {
    bool available, good;
    bool in_frame; /* compared with the trial's `in_frame`, not its `truth` */
    double total_ms, shares[PART_COUNT];
    struct error error;
};

struct grade grade_against(const struct measurement *truth, const struct measurement *measurement);
struct grade grade_method(const struct trial *trial, enum fips_method method);

/* A method's worst errors in any trial. */
struct standing {
    enum fips_method method;
    bool available, good;
    struct error error;
};

struct standing standing_of(const struct findings *findings, enum fips_method method);

/* The method that auto picks if that is good or the machine was busy, else the one that errs least.
 */
struct standing best_standing(const struct findings *findings);

/* What a program can tell of its account with its own clock. */
enum account_column {
    ACCOUNT_PROGRAM,
    ACCOUNT_SLEEP,
    ACCOUNT_GL,       /* the other four parts */
    ACCOUNT_GPU_WAIT, /* of those. The truth is a lower bound, since any call may wait. */
    ACCOUNT_COLUMNS
};

struct account_grade {
    bool available, good;
    double true_ms[ACCOUNT_COLUMNS], measured_ms[ACCOUNT_COLUMNS];
    double worst_points; /* of the frame time */
};

struct account_grade grade_account(const struct findings *findings);
