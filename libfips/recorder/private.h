/* The recorder's state, for the files of this folder. */
#pragma once

#include <pthread.h>

#include "recorder/account.h"
#include "recorder/backlog.h"
#include "recorder/names.h"
#include "recorder/recorder.h"
#include "recorder/thread_loads.h"
#include "recorder/tracing.h"
#include "recorder/windows.h"

/* How good a frame boundary is. A program's frames end at the best kind that it has shown. */
enum fips_boundary_rank {
    FIPS_BY_CLOCK,
    FIPS_BY_SYNC,
    FIPS_BY_SWAP,
    FIPS_BY_MARKER
};

/* Finds the catalog's entries again, and counts them against their caps. */
struct fips_catalog_index {
    struct fips_map rows, names;
    uint32_t shaders, groups, passes, calls, draws;
    uint32_t hw_counter_count, hw_counters[FIPS_MAX_HW_COUNTERS]; /* the name of each slot */
    uint8_t drawn[FIPS_MAX_NAMES / CHAR_BIT];  /* a bit for each shader that has a row */
    uint8_t shared[FIPS_MAX_NAMES / CHAR_BIT]; /* and for each that stands for several links */
};

struct fips_recorder {
    struct fips_recorder_setup setup;
    _Atomic uint64_t open_record, overdue_ns; /* copies that may be read without the lock */
    _Atomic uint32_t swap_interval;
    _Atomic bool is_vsync_off;
    const char *_Atomic why_no_thumbnail;

    pthread_mutex_t lock;     /* guards all below, the catalog and the sinks */
    struct fips_record *open; /* NULL before the start and after the stop */
    enum fips_boundary_rank rank;
    bool rendered; /* in the open frame */
    bool paused, was_recording, has_thumbnails;
    enum fips_method method;
    struct fips_memory memory;
    enum fips_gpu_source source;
    bool is_first;                            /* the open frame is timed whatever it costs */
    uint64_t provisional_frames;              /* just before the open one */
    uint64_t swapped_at_ns, swapped_frame_ns; /* the last frame that a swap ended */
    struct fips_plan plan;
    struct fips_windows windows;
    struct fips_sampler sampler;
    struct fips_tracing tracing;
    struct fips_warning *new_warning; /* if the last message began one */
    struct fips_sinks sinks;
    struct fips_catalog_index index;
    struct fips_backlog backlog;
    struct fips_accountant accountant;
    struct fips_thread_loads thread_loads;
    struct fips_inventory inventory;
};

/* These need the lock. In boundaries.c. */
void fips_frames_start(struct fips_recorder *recorder);
void fips_frames_stop(struct fips_recorder *recorder, struct fips_thread_clock *clock);

/* Adds the names that every process has. */
void fips_names_start(struct fips_recorder *recorder);
