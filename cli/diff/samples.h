/* One capture reduced to what a comparison needs, in space that does not grow with its length. */
#pragma once

#include "capture/capture.h"

enum {
    /* A run is cut into 16 to 32 blocks of consecutive frames, with as many timed ones in each. */
    BLOCKS = 32
};

/* Other work on the machine only adds time, so the cheapest of several timed frames is the truest.
 * More frames make that surer, but need a longer run. */
enum estimator {
    BY_MEAN,
    BY_BEST_OF_5,
    BY_BEST_OF_20,
    ESTIMATOR_COUNT
};

struct identity {
    enum fips_op op;
    char *title, *label; /* the label is "" if there is none */
    uint32_t hash, number;
    bool is_linked; /* a program of the application's own, not an op or fixed function */
    uint64_t link_order;
};

/* A hash of some parts of an identity. Never 0. */
uint64_t identity_key(enum fips_op op, uint64_t number, const char *text);

/* One op or program over the steady state: frame 0 and first uses are left out. */
struct series {
    struct identity identity;
    double calls; /* per frame */
    struct fips_rate blocks[ESTIMATOR_COUNT][BLOCKS];
};

struct samples {
    char *renderer;
    enum fips_method method;
    uint64_t frames, timed_frames;
    double frame_ms;
    struct series **series; /* each label and hash once, in link order */
    size_t series_count;
};

/* False after a complaint. Of `selection`, only the frame range is used. */
bool samples_load(struct samples *samples, const char *path,
                  const struct capture_options *selection);
void samples_free(struct samples *samples);
