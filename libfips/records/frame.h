/* The frame record: all that libfips measures, and all that a capture holds per frame. */
#pragma once

#include "base/util.h"
#include "records/api_counters.h"
#include "records/cpu.h"
#include "records/threads.h"
#include "records/vocabulary.h"

/* One row's share of one frame. Times cover only the calls counted beside them. */
struct fips_cell {
    uint64_t calls;
    uint64_t timed_calls, gpu_ns;
    uint64_t clocked_calls, cpu_ns;
    uint64_t wait_ns; /* that the clocked calls spent waiting; no part of cpu_ns */
    uint32_t row;
    bool sought; /* the row was sure to be timed in this frame, whatever the frame's chance */
    bool seeks;  /* while the frame is drawn: its next calls are, too */
};

struct fips_rate {
    double calls, ns;
};

/* One counter's share of one row in one frame. */
struct fips_reading {
    uint32_t row, slot;
    uint32_t turns; /* it is measured in one of this many timed frames */
    uint64_t calls; /* that it covers */
    uint64_t ns;    /* for an averaged counter, the time that it covers; else 0 */
    double value;   /* their sum, or the mean over that time */
};

/* Time spent on something rare, and the program that took most of it. */
struct fips_blame {
    uint64_t ns, worst_ns;
    uint64_t program;
};

/* Requested bytes: at the frame's end, and the most at any moment up to then. */
struct fips_memory {
    uint64_t live[FIPS_MEMORY_CLASS_COUNT], peak[FIPS_MEMORY_CLASS_COUNT];
};

/* Keeps a frame's line in a capture well under the longest that readers accept. */
enum {
    FIPS_MAX_FRAME_SPANS = 32768,
    FIPS_MAX_FRAME_READINGS = 65536
};

enum {
    FIPS_MAX_HW_COUNTERS = 64, /* their slots count from 1 */
    /* If a program begins to swap within so many frames, they were its loading, and numbers start
     * again. After that they are its way of working. */
    FIPS_MOST_STARTUP_FRAMES = 1000,
    FIPS_LOADING_FRAMES = 30
};

/* When one span, or one call outside any, ran. Both starts are on CLOCK_MONOTONIC. */
struct fips_frame_span {
    uint64_t cpu_start_ns, cpu_ns; /* from its first call to the return of its last */
    uint64_t gpu_start_ns, gpu_ns; /* the start is 0 where the GPU side is unknown, or none */
    uint32_t row;                  /* its site's row, if it has one */
    uint32_t thread, context;      /* the kernel's thread id; contexts count from 1 */
    uint32_t calls;
};

struct fips_frame {
    uint64_t number;
    uint64_t start_ns, duration_ns; /* CLOCK_MONOTONIC */
    uint64_t account[FIPS_PART_COUNT];
    /* The analysis takes these out of the account. They are no part of the frame's time. */
    uint64_t idle_ns, stopped_ns;
    uint64_t preempted_ns; /* within the account: the thread could have run, but had no core */
    uint64_t gpu_ns;       /* of the whole frame, if has_gpu_time */
    uint64_t cost_ns;      /* what fips added */
    uint64_t changes;      /* changes of row: how many spans timing all of this frame takes */
    uint64_t doubt_ns;     /* in release 1: the most that timing may have added */
    uint64_t drain_ns;     /* the serial method's waits for the GPU */
    /* When fips stalls the GPU, a frame waits for more than its share of the queued work, which
     * spares the next frames their waits. These are that time, in the one and in the others. */
    uint64_t early_wait_ns, spared_wait_ns;
    uint64_t dropped_spans, merged_programs, merged_details;
    struct fips_blame links, first_draws;
    struct fips_memory memory;
    uint64_t thread;        /* that ended it: the render thread */
    uint64_t swap_interval; /* 0 unless the program has asked for more than 1 */
    size_t thread_count;
    struct fips_thread_work threads[FIPS_FRAME_THREADS];
    uint32_t one_in; /* each span had one chance in this many of being timed */
    enum fips_frame_end end;
    enum fips_method method;
    enum fips_sleep slept_in; /* where the launcher saw the render thread most */
    bool has_gpu_time;
    bool timed;  /* in whole, or a slice of it */
    bool slowed; /* fips made it noticeably longer */
    union fips_counters counters;
    struct fips_cell *cells; /* at most one per row */
    size_t cell_count;
    struct fips_frame_span *spans; /* with --timeline, in timed frames; in order for each context */
    size_t span_count;
    struct fips_reading *readings; /* with --counters; at most one per row and slot */
    size_t reading_count;
    struct fips_cpu_cell *cpu_cells;
    size_t cpu_cell_count;
    uint64_t omitted_spans; /* those that `spans` had no room for */
};

/* Its duration, less the time in which the program was idle or stopped. */
static inline uint64_t fips_frame_active_ns(const struct fips_frame *frame)
{
    return frame->duration_ns - frame->idle_ns - frame->stopped_ns;
}

/* How long that would have been without fips. */
static inline uint64_t fips_frame_bare_ns(const struct fips_frame *frame)
{
    return fips_minus_or_zero(fips_frame_active_ns(frame) + frame->spared_wait_ns,
                              frame->account[FIPS_PART_FIPS] + frame->early_wait_ns);
}

/* The thread's entry, new if need be. NULL if there is no room for it. */
struct fips_thread_work *fips_frame_thread(struct fips_frame *frame, uint16_t thread);

/* Early frames that only the clock ends are usually a program loading, and not worth reporting. */
static inline bool fips_frame_may_be_loading(const struct fips_frame *frame)
{
    return frame->end == FIPS_END_TIME && frame->number < FIPS_LOADING_FRAMES;
}

static inline void fips_cell_set_sought(struct fips_cell *cell, bool is_sought)
{
    cell->sought = cell->seeks = is_sought;
}

static inline void fips_cell_add(struct fips_cell *sum, const struct fips_cell *more)
{
    sum->calls += more->calls;
    sum->timed_calls += more->timed_calls;
    sum->gpu_ns += more->gpu_ns;
    sum->clocked_calls += more->clocked_calls;
    sum->cpu_ns += more->cpu_ns;
    sum->wait_ns += more->wait_ns;
    sum->sought |= more->sought;
}

static inline void fips_blame_add(struct fips_blame *sum, const struct fips_blame *more)
{
    sum->ns += more->ns;
    if (more->worst_ns > sum->worst_ns) {
        sum->worst_ns = more->worst_ns;
        sum->program = more->program;
    }
}

/* For a record that was only the beginning of `frame`: adds all but its arrays. */
void fips_frame_prepend(struct fips_frame *frame, const struct fips_frame *first);
