/*
 * Decides what to time, with a token bucket. The budget's share of each frame flows in, what fips
 * costs flows out, and each span gets the chance of being timed that the flow and the level allow.
 * A boost raises the flow for a while, when the program draws something new or has a spike of GPU
 * time that no row explains yet.
 */
#pragma once

#include "recorder/plan.h"
#include "records/catalog.h"
#include "records/frame.h"
#include "runtime/settings.h"

/* What one frame took. */
struct fips_frame_cost {
    double duration_ns; /* less any wait for a core, which the costs leave out too */
    double fips_ns;     /* all of fips's cost */
    double spans_ns;    /* the part that grows with the spans timed */
    double frame_ns;    /* the part that timing any of a frame takes */
    double clocking_ns; /* the part that clocking draws takes, and in an audit other calls */
    double unexplained_sleep_ns; /* off the CPU outside the calls that were clocked */
    double spans, changes, draws;
    bool isolates, is_serial; /* timing changed how its work reached the GPU */
};

struct fips_sampler {
    double budget;      /* a share of the run's time */
    double least_share; /* of the budget, for timing */
    bool is_limit;      /* the user set it, so it holds at all times */
    bool whole_frames;
    uint32_t sample;       /* 0 to follow the budget */
    uint32_t block_left;   /* frames to come in this block of `sample` frames */
    uint32_t block_choice; /* the frame that leaves so many is the timed one */
    double clocked_draw_ns;
    uint64_t random, frames;

    /* Of recent frames. */
    double frame_ns, base_ns, changes, most_changes, draws, usual_draws;
    struct fips_rate span_cost, frame_cost; /* `calls` counts spans, or timed frames */
    bool is_serial, isolates;
    bool sleeps; /* the last frame had sleep that an audit could explain */
    double credit_ns, clocking_credit_ns;
    uint32_t frames_to_listing; /* the next frame that lists its GL calls is at least so far off */
    bool has_clocked;           /* a frame since the last such one, in the usual way */
    bool owes_listing;          /* none has since the content changed */

    uint64_t boost_until_ns;
    double boost_frames_left; /* to be timed, after which it ends early */
    double novelty_ns;        /* the time for which new content may still be boosted */
    double usual_gpu_ns;
    uint8_t looks[64]; /* at spikes, by the logarithm of their GPU time */
    struct {
        uint64_t frame, at_ns, next_frame;
        double gpu_ns;
    } spike; /* the latest, while spikes of its size are unexplained */
};

void fips_sampler_init(struct fips_sampler *sampler, const struct fips_settings *settings,
                       uint64_t clock_cost_ns, uint64_t now_ns);

/* `is_first` frames are timed whole, so that a program with one frame has figures. */
struct fips_plan fips_sampler_plan(struct fips_sampler *sampler, uint64_t number, bool is_first,
                                   uint64_t now_ns);

/* Learns the cost from a frame that has just ended. */
void fips_sampler_review(struct fips_sampler *sampler, const struct fips_frame_cost *cost,
                         bool is_first, uint64_t now_ns);

/* Looks for new shaders and for spikes in a frame that has its results. */
void fips_sampler_observe(struct fips_sampler *sampler, const struct fips_catalog *catalog,
                          const struct fips_frame *frame);

/* The program has begun to draw something else. */
void fips_sampler_see_new_content(struct fips_sampler *sampler, uint64_t now_ns);
