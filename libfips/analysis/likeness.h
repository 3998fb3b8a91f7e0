/* Whether frames belong to one scene, judged by what every frame has: the shaders and ops that it
 * used, its draw calls and its work. */
#pragma once

#include "analysis/uses.h"

enum {
    FIPS_CONTENT_BUCKETS = 4096 /* shaders that collide pass for one, which does little harm */
};

enum fips_likeness {
    FIPS_ALIKE,
    FIPS_OTHER_LOAD,   /* the same shaders, but several times more or less to do */
    FIPS_OTHER_CONTENT /* other shaders, or loading against playing */
};

/* Sums over some frames. */
struct fips_traits {
    double frames;
    double variety;   /* the shaders and ops used, by weight */
    double loading;   /* the share of each frame that went to compiling and uploading */
    double presented; /* 1 for a frame that ended at a swap or a marker */
    double log_draws, log_work;
};

struct fips_frame_content {
    double use_ns[FIPS_USE_COUNT];
    struct fips_traits traits;
    size_t bucket_count;
    uint16_t buckets[FIPS_CONTENT_BUCKETS]; /* of its shaders and ops */
};

/* Of many frames. Valid when zeroed. */
struct fips_content {
    struct fips_traits traits;
    uint32_t frames_with[FIPS_CONTENT_BUCKETS];
};

void fips_frame_content_find(struct fips_frame_content *content, const struct fips_catalog *catalog,
                             const struct fips_frame *frame);

void fips_content_add(struct fips_content *content, const struct fips_frame_content *frame);

enum fips_likeness fips_content_compare_frame(const struct fips_content *content,
                                              const struct fips_frame_content *frame);

/* Frames that take turns can each be unlike their scene, but not all together. */
enum fips_likeness fips_content_compare(const struct fips_content *a, const struct fips_content *b);
