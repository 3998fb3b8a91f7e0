/*
 * A software renderer's "GPU" is its rasteriser threads. Their CPU clocks tell how much work it
 * did, with no query and no drain, and whether or not other programs took the cores meanwhile.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    FIPS_MAX_RENDER_THREADS = 128
};

/* Valid when zeroed. One thread at a time may search; any may read. */
struct fips_render_threads {
    _Atomic uint32_t count;
    _Atomic uint32_t indices; /* a bit for each that any thread has had */
    struct fips_render_thread {
        _Atomic uint32_t id; /* 0 once it has ended */
        uint32_t index;      /* among its screen's threads; screens that take turns add up */
    } all[FIPS_MAX_RENDER_THREADS];
};

/* The threads' clocks when last read. Valid when zeroed. */
struct fips_render_clocks {
    uint32_t count;
    uint64_t ns[FIPS_MAX_RENDER_THREADS];
};

struct fips_render_work {
    uint64_t busiest_ns; /* work in one tile keeps one thread busy, so a mean would hide it */
    uint64_t total_ns;
};

/* Looks through /proc for those that are new. */
void fips_render_threads_find(struct fips_render_threads *threads);

/* The work since `clocks` were last read. Takes a system call for each thread. */
struct fips_render_work fips_render_threads_read(struct fips_render_threads *threads,
                                                 struct fips_render_clocks *clocks);
