/*
 * The evidence from which rows' times are estimated (estimate.h), summed as frames come.
 *
 * A stratum holds one row's calls in the frames of one segment (scenes.h) whose whole GPU time is
 * of one level, a power of two. Rare, expensive frames thus have strata of their own, and are
 * neither estimated from ordinary ones nor used to estimate them.
 *
 * Valid when zeroed, and without pointers.
 */
#pragma once

#include "records/catalog.h"
#include "records/frame.h"

enum {
    FIPS_MAX_SEGMENTS = 64,
    FIPS_LEVELS = 22, /* level 0 is for frames whose GPU time is unknown */
    FIPS_MAX_STRATA = 4 * FIPS_MAX_ROWS
};

/* Sums over the frames in which a row was timed. `y` is its time there, and `x` its exposure: the
 * timed calls times the frame's GPU time, or times 1 at level 0. So y / x is one call's share of
 * its frame. A frame's weight is the number of untimed frames that it stands for. */
struct fips_moments {
    double weight, x, y, calls;        /* weighted */
    double weight_squares, xx, xy, yy; /* weighted by the square */
};

struct fips_stratum_sums {
    double frames, timed_frames;
    double calls, timed_calls, gpu_ns;
    double clocked_calls, cpu_ns;
    double untimed_exposure;
    /* Only for spreading the untimed calls' time over the run (leaves.h): their time at the share
     * that was then recent, and the exposure of those that came before any was known. */
    double local_ns, early_exposure;
    double recent_x, recent_y;
    /* Parts of the above, from the shader's or op's first frame. Drivers compile and allocate
     * then, so it stands for no other. */
    struct fips_rate first_gpu, first_cpu;
    double first_shader_cpu_ns; /* within first_gpu: the serial method counts a draw's CPU time */
    struct fips_moments timed;
    struct fips_rate cpu; /* weighted */
};

struct fips_stratum {
    uint32_t row; /* 0 if free */
    uint16_t segment, level;
    uint32_t next_of_row, next_of_segment; /* 0 ends a list */
    struct fips_stratum_sums sums;
};

/* The frames of one segment and level. First uses are left out of `gpu_ns`. */
struct fips_level {
    double frames, gpu_ns;
    double whole_frames; /* in which every call was timed */
};

struct fips_strata {
    uint32_t last, first_free;
    uint32_t of_segment[FIPS_MAX_SEGMENTS];
    struct fips_level levels[FIPS_MAX_SEGMENTS][FIPS_LEVELS];
    uint32_t of_row[FIPS_MAX_ROWS];
    bool is_part;                             /* the next two are copied from the whole run */
    double recent_shares[FIPS_MAX_ROWS];      /* in the latest frame; negative if unknown */
    uint64_t first_frames[FIPS_MAX_POOLS];    /* 1 + the number; 0 until the pool has been seen */
    struct fips_stratum all[FIPS_MAX_STRATA]; /* from 1 */
};

/* A frame that was sure to be timed stands for no other. A small weight lets many such frames
 * steady the few that are timed later, without outvoting them. */
static inline double fips_frames_stood_for(double one_in)
{
    return one_in > 1 ? one_in - 1 : 0.02;
}

unsigned fips_level_of(uint64_t gpu_ns);
void fips_moments_add(struct fips_moments *sum, const struct fips_moments *more);

void fips_strata_add(struct fips_strata *strata, unsigned segment,
                     const struct fips_catalog *catalog, const struct fips_frame *frame);

/* A time per call that was measured elsewhere, for use until the row is timed here. */
void fips_strata_assume(struct fips_strata *strata, uint32_t row, double gpu_ns, double cpu_ns);

/* Moves all of segment `from` into `into`. */
void fips_strata_merge(struct fips_strata *strata, unsigned into, unsigned from);

/* Forgets the segment's calls. What they measured keeps `kept` of its weight. */
void fips_strata_restart(struct fips_strata *strata, unsigned segment, double kept);

void fips_strata_clear(struct fips_strata *strata);

/* For the strata of only some of a run's frames: before a frame is added to them, and after it was
 * to the whole run's, which alone know first uses and recent shares. */
void fips_strata_follow(struct fips_strata *part, const struct fips_strata *whole,
                        const struct fips_catalog *catalog, const struct fips_frame *frame);

/* The row's mean GPU time per frame at that level of the segment; 0 if unknown. */
double fips_strata_usual_ns(const struct fips_strata *strata, unsigned segment, unsigned level,
                            uint32_t row);
