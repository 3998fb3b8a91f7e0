/* A copy of this command that draws the scene under libfips, whenever it is told to. So
 * the doctor checks the real library, and can alternate its frames with the reference measurements,
 * so that noise affects both alike. */
#pragma once

#include <sys/types.h>

#include "analysis/summary.h"
#include "doctor/scene.h"
#include "launch/session.h"

#define SUBJECT_ARGUMENT "--be-subject"

enum {
    WARM_UP_FRAMES = 3
};

struct subject {
    pid_t pid;
    int socket;
    struct session session;
    struct follower *follower;
    struct scene_size size;
    GLuint programs[PART_COUNT];
    struct thread_times times; /* summed over the frames after the warm-up */
};

struct measurement {
    enum fips_method method; /* what libfips used, which may not be what was asked for */
    double part_ms[PART_COUNT];
    bool complete;
    bool has_account;
    double account_ms[FIPS_PART_COUNT];
    enum fips_limit limit;
};

/* LD_PRELOAD must be arranged. Unless `times_all`, libfips samples as in any run. False if it did
 * not come up. */
bool subject_start(struct subject *subject, enum fips_method method, bool times_all,
                   const struct scene_size *size);
bool subject_draw(struct subject *subject, int frames);
struct measurement subject_finish(struct subject *subject);

/* The copy's main function. It takes its orders on stdin. */
int subject_main(void);
