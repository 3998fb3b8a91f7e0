/* Hitches: frames much longer than those around them, explained by how they differ. Similar hitches
 * are kept once, with a count. All is valid when zeroed. */
#pragma once

#include "analysis/frame_queue.h"
#include "analysis/strata.h"
#include "analysis/uses.h"
#include "base/text.h"

enum {
    FIPS_HITCH_KINDS = 16,
    /* The GPU runs behind, so its expensive frame holds the program up as much as this later. */
    FIPS_GPU_LAG_FRAMES = 3,
    FIPS_NEIGHBOURS = 16 /* on each side of a frame */
};

/* The worst of some similar hitches. */
struct fips_hitch {
    uint64_t frame, duration_ns;
    uint64_t account[FIPS_PART_COUNT];
    double excess_ns;           /* over the usual frame */
    double cause_ns, growth_ns; /* in its cause; and that less the usual */
    uint64_t program;           /* the GL program that was linked or first drawn, if has_program */
    uint64_t repeats, first_frame, last_frame;
    uint64_t period;              /* divides every gap between them */
    uint64_t least_gap, most_gap; /* between neighbours; 0 for one alone */
    enum fips_use use;
    uint32_t culprit;  /* the row that grew, or 0 */
    uint32_t thread;   /* 1 + the id of another thread that caused it, or 0 */
    uint32_t function; /* that grew or waited, in that thread if there is one; or 0 */
    bool has_program;
};

struct fips_hitches {
    uint64_t count;
    struct fips_hitch kinds[FIPS_HITCH_KINDS];
};

/* The frames before the one that is judged. */
struct fips_hitch_finder {
    uint64_t frames;
    struct fips_neighbour {
        double ns, gpu_ns, use_ns[FIPS_USE_COUNT]; /* `gpu_ns` is negative if unknown */
    } before[FIPS_NEIGHBOURS];
    double last_excess_ns; /* of the frame before, if it was long */
    struct fips_gpu_growth {
        double ns; /* what no hitch has been put down to yet */
        uint32_t culprit;
    } recent[FIPS_GPU_LAG_FRAMES]; /* latest first */
    uint64_t unread_frames;        /* since the threads' clocks were last read */
    struct fips_thread_habit {
        uint64_t cpu_us;                    /* in all those frames */
        uint64_t drawing_frames, last_drew; /* in which it gave the GPU work; 1 + the latest */
    } threads[FIPS_MAX_THREADS];
};

bool fips_is_hitch(double ns, double usual_ns);

/* False for most frames, which can then be judged without any that follow. */
bool fips_may_be_hitch(const struct fips_hitch_finder *finder, const struct fips_frame *frame);

/* Judges the queue's first frame, against the median of the frames before and after it. `segment`
 * of `strata` has those before. */
bool fips_hitch_find(struct fips_hitch *hitch, struct fips_hitch_finder *finder,
                     const struct fips_catalog *catalog, const struct fips_frame_queue *queue,
                     const double use_ns[FIPS_USE_COUNT], const struct fips_strata *strata,
                     unsigned segment);

/* When the table is full, the mildest kind is lost. */
void fips_hitches_add(struct fips_hitches *hitches, const struct fips_catalog *catalog,
                      const struct fips_hitch *hitch);

enum fips_cause fips_hitch_cause(const struct fips_hitch *hitch);

/* A row's label, else its title. Not yet printable. */
void fips_row_name(const struct fips_catalog *catalog, uint32_t row, struct fips_text *text);

/* `thread "loader"`. Printable. */
void fips_thread_title(const struct fips_catalog *catalog, uint32_t id, struct fips_text *text);

/* "GPU +41 ms, in blast". Printable. */
void fips_hitch_describe_growth(const struct fips_hitch *hitch, const struct fips_catalog *catalog,
                                struct fips_text *text);

/* "frame 150: 58 ms, GPU +41 ms, in blast; 6 times, every 100 frames". Printable. */
void fips_hitch_describe(const struct fips_hitch *hitch, const struct fips_catalog *catalog,
                         struct fips_text *text);
