/* One question about one subject, which tasks answer over many frames. */
#pragma once

#include "sinks/experiments/task.h"

enum fips_study_kind {
    FIPS_STUDY_PICTURE,
    FIPS_STUDY_WHY,
    FIPS_STUDY_TRIAL
};

enum {
    FIPS_LEAST_TRIAL_ROUNDS = 7,
    FIPS_MOST_ROUNDS = 16
};

/* Set the kind, the subject's time, the result's head and any edit; zero the rest. */
struct fips_study {
    enum fips_study_kind kind;
    double gpu_ns; /* of its subject in a frame */
    const struct fips_edited_stage *edit;
    union {
        struct fips_result_head head;
        struct fips_why why;
        struct fips_trial trial;
    };

    bool is_done;
    bool has_looked; /* the first task, which counts or compares, is over */
    bool lacks_flat;
    enum fips_variant variant; /* that is being timed */
    uint64_t skipped, repeats; /* of that pair, in the frames so far */
    uint64_t cost_ns;          /* of a task that has had nothing to compile */
    struct fips_pair {
        struct fips_work as_is, variant;
    } pairs[FIPS_VARIANT_EDITED + 1][FIPS_MOST_ROUNDS];
    uint8_t pair_counts[FIPS_VARIANT_EDITED + 1];
};

/* Without its serial and frame. */
struct fips_task fips_study_next(const struct fips_study *study, double frame_ns);

/* What that task will probably cost. */
double fips_study_next_cost(const struct fips_study *study, const struct fips_task *task);

/* Takes the result of that task, which has met the subject. True if the study's own has changed. */
bool fips_study_take(struct fips_study *study, const struct fips_task_result *result);
