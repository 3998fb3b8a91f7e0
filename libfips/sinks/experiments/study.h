/* One question about one subject, which tasks answer over many frames. */
#pragma once

#include "sinks/experiments/task.h"

enum fips_study_kind {
    FIPS_STUDY_PICTURE,
    FIPS_STUDY_WHY,
    FIPS_STUDY_TRIAL
};

enum {
    FIPS_LEAST_ROUNDS_FOR_INTERVAL = 3,
    FIPS_LEAST_TRIAL_ROUNDS = 7,
    FIPS_MOST_ROUNDS = 16
};

/* Set the first four lines and the result's head, and zero the rest. */
struct fips_study {
    enum fips_study_kind kind;
    bool is_compute, is_top;   /* the top is its scene's most expensive subject */
    double gpu_ns, mean_draws; /* of its subject in a frame */
    const struct fips_edited_stage *edit;
    union {
        struct fips_result_head head;
        struct fips_why why;
        struct fips_trial trial;
    };

    bool is_done, has_looked;
    bool has_probed; /* the edit's loops have been seen to end */
    uint32_t turns;  /* that the next probe allows, or 0 for the first */
    double first_probe_ns, probe_ns;
    uint32_t band;                    /* of the look: the first task, which counts or compares */
    struct fips_task_result gathered; /* in its earlier bands */
    enum fips_refusal lacks_flat;
    bool scissors_all;
    unsigned short_frames;     /* that the current task has been tried in */
    uint64_t short_draws;      /* the most in one of those */
    uint64_t enough_draws;     /* 0, or fewer than the mean if that was not to be had */
    enum fips_variant variant; /* that is being timed */
    uint64_t skipped, repeats; /* of that pair, in the frames so far */
    bool has_refused;          /* any of its draws */
    uint64_t cost_ns;          /* of a task that has had nothing to compile */
    struct fips_pair {
        struct fips_work as_is, variant;
    } pairs[FIPS_VARIANT_EDITED + 1][FIPS_MOST_ROUNDS];
    uint8_t pair_counts[FIPS_VARIANT_EDITED + 1];
};

/* Without its number and frame. */
struct fips_task fips_study_next(const struct fips_study *study, double frame_ns);

/* How many frames that task should wait, if it could begin in that one. */
uint64_t fips_study_delay(const struct fips_study *study, uint64_t frame);

/* What that task will probably cost. */
double fips_study_next_cost(const struct fips_study *study, const struct fips_task *task);

/* Whether that task, which has met the subject, should be run again because its frame had fewer of
 * the subject's draws than usual. */
bool fips_study_retries(struct fips_study *study, const struct fips_task_result *result);

/* If not: whether a look has further bands. Its result is then kept, and after the last it becomes
 * that of them all. */
bool fips_study_gathers(struct fips_study *study, struct fips_task_result *result);

/* If not, this takes its result. True if the study's own has changed. */
bool fips_study_take(struct fips_study *study, const struct fips_task_result *result);
