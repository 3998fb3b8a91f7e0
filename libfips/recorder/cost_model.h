/*
 * What timing one frame costs this program on this driver.
 *
 * The time inside our own query calls is measured directly, but is only a floor: drivers defer
 * work, and a drain takes away overlap. The rest shows only in the frame times. Since frames are
 * picked at random, timed frames and the two after them can be compared with untimed ones as in a
 * controlled trial. Until the trial has spoken, a pessimistic ceiling stands in.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    FIPS_TRIAL_FRAMES = 3
};

struct fips_frame_cost {
    double duration_ns;
    double timing_ns; /* in our query calls, or in empty drains */
    double waited_ns; /* in drains, waiting for the program's work */
    double queries, drains;
    double always_ns; /* what fips costs whether or not it times */
    double changes;
    bool new_rows;
    bool timed;
    uint32_t one_in;
};

struct fips_moments {
    double count, sum, squares;
};

/* Valid when zeroed. */
struct fips_cost_model {
    double baseline_ns, baseline_frames; /* a frame without timing */
    struct fips_moments direct, ceiling; /* per timed frame */
    struct fips_moments timed, untimed;  /* excess over the baseline, per trial */
    struct fips_trial {
        double excess_ns, baseline_ns;
        bool valid, timed;
    } trials[FIPS_TRIAL_FRAMES];
    uint64_t frames;
    unsigned wary_trials; /* timed ones to come before the ceiling is trusted again */
    double assumed_ns;    /* stands in until a frame has been timed */
};

struct fips_cost {
    double direct_ns;
    double likely_ns;    /* to report */
    double safe_ns;      /* to pace by */
    bool passes_ceiling; /* by the trial so far */
};

/* An upper guess at what timing that frame cost. */
double fips_cost_ceiling(const struct fips_frame_cost *frame);

/* The most that timing may have added to that frame itself, some of it taken from the next. */
double fips_cost_doubt(const struct fips_frame_cost *frame);

/* Returns true if the trial of a timed frame has just ended. */
bool fips_cost_model_add(struct fips_cost_model *model, const struct fips_frame_cost *frame);

struct fips_cost fips_cost_model_estimate(const struct fips_cost_model *model);

/* Whether there are enough untimed frames to compare timed ones with. */
bool fips_cost_model_has_control(const struct fips_cost_model *model);

/* For a new scene: keeps only the baseline, and assumes the given cost. */
void fips_cost_model_restart(struct fips_cost_model *model, double assumed_ns);
