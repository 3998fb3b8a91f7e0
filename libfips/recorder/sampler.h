/*
 * Chooses the frames to time: one at random from each block of N. Chance keeps periodic work from
 * hiding between samples, and blocks keep the gaps short. N is given, or follows the budget.
 */
#pragma once

#include "recorder/cost_model.h"

struct fips_plan {
    bool timed;
    uint32_t one_in;
};

struct fips_sampler {
    double budget;   /* a fraction of the run's time */
    uint32_t sample; /* 0 to follow the budget */
    uint64_t random, frames, timed_frames;

    uint32_t block_frames, block_position, block_choice;
    bool block_is_early; /* a short one, to get a first look at a new scene */
    bool wants_look, has_unseen_rows;
    uint32_t disturbed_frames; /* still to come after the last timed one */
    double drained_ns;         /* in that one */

    struct fips_cost_model model;
    double changes, always_ns; /* recent means per frame */
    double scene_changes, scene_ns;
    double scene_timed_frames, scene_hidden_ns; /* what has been booked for them so far */
    double credit_ns;
};

struct fips_verdict {
    double cost_ns;  /* to book to this frame */
    double doubt_ns; /* the most that timing may have added to a slowed frame */
    bool slowed;
};

/* The first frame is always timed, so that a program with one frame has figures. `sampler` is
 * zeroed, or has run before: what it knew of the cost then stands until it knows better. */
struct fips_plan fips_sampler_start(struct fips_sampler *sampler, double overhead_percent,
                                    uint32_t sample, uint64_t seed);

/* Learns from the frame that has just ended. */
struct fips_verdict fips_sampler_review(struct fips_sampler *sampler,
                                        const struct fips_frame_cost *frame);

struct fips_plan fips_sampler_plan(struct fips_sampler *sampler);
