/* Thumbnails of what each step of a traced frame has written, under --why or --filmstrip. */
#pragma once

#include "gl/measure/experiments/stopwatch.h"

struct fips_traced;

/* Set the stopwatch's timer, and zero the rest. */
struct fips_pass_pictures {
    struct fips_stopwatch watch;
    bool are_due;           /* in this frame */
    struct fips_map visits; /* pass -> how many steps it has had in this frame */
    uint32_t last_pass;
    uint32_t steps, first_step; /* so far in this frame; and the first that lacks a picture */
    uint32_t taken;             /* in all */
    uint64_t spent_ns, next_ns;
};

/* `is_last` if this frame ends the trace. Only that one has pictures. */
void fips_pass_pictures_begin_frame(struct fips_pass_pictures *pictures, struct fips_traced *traced,
                                    bool is_last);

/* As the open step ends. */
void fips_pass_pictures_take(struct fips_pass_pictures *pictures, struct fips_traced *traced);
