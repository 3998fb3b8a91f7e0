/*
 * Whether a frame belongs to the current scene, judged by what every frame has: the shaders and
 * ops that it used, its draw calls and its work. Valid when zeroed, with one layout in every
 * process.
 */
#pragma once

#include "model/hitches.h"

enum {
    FIPS_PRESENCE_SLOTS = 4096 /* shaders that collide pass for one, which does little harm */
};

enum fips_likeness {
    FIPS_ALIKE,
    FIPS_OTHER_LOAD,   /* the same shaders, but several times more or less to do */
    FIPS_OTHER_CONTENT /* other shaders, or loading against playing */
};

/* Sums over some frames. */
struct fips_character {
    double frames;
    double presence; /* the shaders and ops used, by weight */
    double loading;  /* the share of each frame that went to compiling and uploading */
    double log_draws, log_work;
};

struct fips_presences {
    struct fips_character scene, candidate, frame;
    uint64_t frame_serial, candidate_serial;
    struct fips_presence {
        uint64_t frame_serial, candidate_serial; /* when it was last used */
        uint32_t frames, candidate_frames;       /* the first includes the second */
        double weight;
    } slots[FIPS_PRESENCE_SLOTS];
    uint32_t used_count, unused;
    uint16_t used[FIPS_PRESENCE_SLOTS]; /* by `frame` */
};

/* Takes the next frame, and compares it with the scene. */
enum fips_likeness fips_presences_look(struct fips_presences *presences,
                                       const struct fips_catalog *catalog,
                                       const struct fips_frame *frame,
                                       const double use_ns[FIPS_USE_COUNT]);

/* Counts that frame in the scene, or in the frames that may be the next one. */
void fips_presences_count(struct fips_presences *presences, bool is_candidate);

/* Frames that take turns can each be unlike their scene, but not all together. */
enum fips_likeness fips_presences_compare_candidate(const struct fips_presences *presences);

/* The candidate's frames join the scene, or with `replaces` become it. */
void fips_presences_settle(struct fips_presences *presences, bool replaces);
