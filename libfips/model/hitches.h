/*
 * Hitches: frames much longer than the usual one, explained by how they differ from it. Like
 * hitches are kept once, with a count. All is valid when zeroed, and has one layout in every
 * process.
 */
#pragma once

#include "base/text.h"
#include "model/strata.h"

enum {
    FIPS_HITCH_KINDS = 16,
    /* The GPU runs behind, so its dear frame holds the program up as much as this later. */
    FIPS_GPU_LAG_FRAMES = 3
};

/* Where a frame's time went, without fips's own. These add up to it. */
enum fips_use {
    FIPS_USE_PROGRAM,
    FIPS_USE_PREEMPTED,
    FIPS_USE_SLEEP,
    FIPS_USE_DRIVER, /* all that the next four do not cover */
    FIPS_USE_COMPILE,
    FIPS_USE_FIRST_DRAW,
    FIPS_USE_UPLOAD,
    FIPS_USE_READBACK,
    FIPS_USE_GPU_WAIT,
    FIPS_USE_DISPLAY_WAIT,
    FIPS_USE_COUNT,
    FIPS_USE_GPU = FIPS_USE_COUNT /* as a cause only: the frame had more GPU work */
};

void fips_frame_uses(const struct fips_catalog *catalog, const struct fips_frame *frame,
                     double use_ns[FIPS_USE_COUNT]);

/* The worst of some like hitches. */
struct fips_hitch {
    uint64_t frame, duration_ns;
    uint64_t account[FIPS_PART_COUNT];
    double excess_ns;           /* over the usual frame */
    double cause_ns, growth_ns; /* in its cause; and that less the usual */
    uint64_t program;           /* the GL program that was linked or first drawn, if has_program */
    uint64_t repeats, first_frame, last_frame;
    uint64_t period;              /* divides every gap between them */
    uint64_t least_gap, most_gap; /* between neighbours; 0 for one alone */
    uint32_t use;                 /* enum fips_use */
    uint32_t culprit;             /* the row that grew, or 0 */
    uint32_t has_program, has_account;
};

struct fips_hitches {
    uint64_t count;
    struct fips_hitch kinds[FIPS_HITCH_KINDS];
};

/* Running means of the recent frames that were no hitches. */
struct fips_usual_frame {
    double frames, ns, gpu_ns, use_ns[FIPS_USE_COUNT];
    double last_excess_ns; /* of the frame before, if it was long */
    struct fips_gpu_growth {
        double ns; /* what no hitch has been put down to yet */
        uint64_t culprit;
    } recent[FIPS_GPU_LAG_FRAMES]; /* latest first */
};

bool fips_is_hitch(double ns, double usual_ns);

/* Notes the frame if it is a hitch, and learns from it. `segment` of `strata` has the usual frames,
 * but not yet this one. */
void fips_hitches_judge(struct fips_hitches *hitches, struct fips_usual_frame *usual,
                        const struct fips_catalog *catalog, const struct fips_frame *frame,
                        const double use_ns[FIPS_USE_COUNT], const struct fips_strata *strata,
                        unsigned segment);

/* When the table is full, the mildest kind is lost. */
void fips_hitches_add(struct fips_hitches *hitches, const struct fips_catalog *catalog,
                      const struct fips_hitch *hitch);

enum fips_cause fips_hitch_cause(const struct fips_hitch *hitch);

/* The label of the row that grew, else its title. */
void fips_hitch_name_culprit(const struct fips_hitch *hitch, const struct fips_catalog *catalog,
                             struct fips_text *text);

/* "GPU +41 ms, in blast". Printable. */
void fips_hitch_describe_growth(const struct fips_hitch *hitch, const struct fips_catalog *catalog,
                                struct fips_text *text);

/* "frame 150: 58 ms, GPU +41 ms, in blast; 6 times, every 100 frames". Printable. */
void fips_hitch_describe(const struct fips_hitch *hitch, const struct fips_catalog *catalog,
                         struct fips_text *text);
