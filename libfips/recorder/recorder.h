/*
 * Joins what a process's contexts count into frame records, plans what to time, and hands
 * finished frames to its sinks. It knows nothing of GL. Any thread may call these.
 */
#pragma once

#include <stdatomic.h>

#include "recorder/counts.h"
#include "recorder/epoch.h"
#include "recorder/inventory.h"
#include "recorder/plan.h"
#include "recorder/sink.h"
#include "recorder/thread_clock.h"
#include "recorder/windows.h"
#include "runtime/settings.h"
#include "system/render_threads.h"
#include "system/sandbox.h"
#include "system/sightings.h"
#include "system/tasks.h"

struct fips_recorder;

/* What these point to must outlive the recorder. */
struct fips_recorder_setup {
    const struct fips_settings *settings;
    struct fips_catalog *catalog; /* zeroed, but for what describes the process */
    _Atomic uint32_t *epoch;      /* see epoch.h */
    uint64_t (*now_ns)(void);
    uint64_t clock_cost_ns; /* of one reading of the monotonic clock */
    uint64_t cpu_clock_cost_ns;
    struct fips_render_threads *render_threads; /* may be NULL */
    double call_cost_ns;                        /* of calling an empty function through a pointer */
    struct fips_sightings *sightings;           /* NULL without a launcher */
    const struct fips_driver_births *driver_births; /* may be NULL */
    struct fips_sandbox *sandbox;                   /* likewise */
};

/* NULL when out of memory. */
struct fips_recorder *fips_recorder_create(const struct fips_recorder_setup *setup);
const struct fips_recorder_setup *fips_recorder_setup(const struct fips_recorder *recorder);

/* Before any sink is added. Whether the driver has a thread that takes over GL calls. */
bool fips_recorder_find_threads(struct fips_recorder *recorder);

/* Before the start; at most FIPS_MAX_SINKS. */
void fips_recorder_add_sink(struct fips_recorder *recorder, const struct fips_sink_calls *calls,
                            void *data);

/* Opens frame 0. */
void fips_recorder_start(struct fips_recorder *recorder);

/* Sends everything to the sinks and stops them. Later calls are harmless, and record nothing.
 * `clock` is the calling thread's, or NULL. */
void fips_recorder_stop(struct fips_recorder *recorder, struct fips_thread_clock *clock);

/* After the stop, once no thread can call it again. */
void fips_recorder_destroy(struct fips_recorder *recorder);

/* The GPU time of one or more spans of a row; with no row, an interval in which the GPU was busy.
 */
struct fips_result {
    uint64_t record, gpu_start_ns, gpu_ns, calls;
    uint64_t queries_ns; /* what an interval's queries took; no part of gpu_ns */
    uint64_t issued_ns;  /* when an interval's calls had all been made */
    uint32_t window;     /* an interval's, by fips_window_key */
    uint32_t row, site_row, timeline_index, spans;
    bool measured, dropped; /* neither, if its context was destroyed first */
};

/* Where a context's counts went: their frame's record, and the index there of their first timeline
 * span. */
struct fips_receipt {
    uint64_t record;
    uint32_t first_index;
};

/* Whether the GPU has lately begun on frames before all their work was submitted. Takes no lock. */
bool fips_recorder_gpu_may_starve(const struct fips_recorder *recorder);

/* Adds to the open frame. */
struct fips_receipt fips_recorder_add_counts(struct fips_recorder *recorder,
                                             const struct fips_counts *counts);
/* Likewise. GL functions are dropped unless the open frame lists them. */
void fips_recorder_add_cpu_cell(struct fips_recorder *recorder, const struct fips_cpu_cell *cell);
void fips_recorder_add_results(struct fips_recorder *recorder, const struct fips_result *results,
                               size_t count);

/* Adds to the trace that a plan has named, if that is still open. */
void fips_recorder_add_events(struct fips_recorder *recorder, uint32_t trace,
                              const struct fips_event *events, size_t count, bool is_partial);

/* For another trace, as soon as the budget allows. */
void fips_recorder_ask_trace(struct fips_recorder *recorder);

/* From now on, any resource may be read in a way that no trace sees. */
void fips_recorder_doubt_traces(struct fips_recorder *recorder);

/* The result of one awaited sample, which may have no readings. They go to `site_row` too. */
void fips_recorder_add_readings(struct fips_recorder *recorder, uint64_t record_number,
                                uint32_t site_row, const struct fips_reading *readings,
                                size_t count);

void fips_recorder_add_source(struct fips_recorder *recorder,
                              const struct fips_shader_source *source);
void fips_recorder_add_mark(struct fips_recorder *recorder, const char *text);

/* An object has been made, changed or, with no bytes, deleted. */
void fips_recorder_change_item(struct fips_recorder *recorder, struct fips_item *item,
                               const struct fips_item_facts *facts);

bool fips_recorder_wants_thumbnails(struct fips_recorder *recorder);

/* Takes the thumbnail over. Accepts NULL. */
void fips_recorder_add_thumbnail(struct fips_recorder *recorder, struct fips_thumbnail *thumbnail,
                                 uint64_t frame);

/* Why a frame got none, in a string that lasts. A run that ends with none shows the last reason. */
void fips_recorder_miss_thumbnail(struct fips_recorder *recorder, const char *reason);

/* The program has asked for so many refreshes of the display between two swaps. */
void fips_recorder_set_swap_interval(struct fips_recorder *recorder, uint32_t refreshes);

struct fips_boundary {
    enum fips_frame_end end;
    uintptr_t window;                /* of a swap */
    bool swap_is_overdue;            /* its context swaps, and by now would usually have */
    struct fips_thread_clock *clock; /* of the calling thread, just after a lap; may be NULL */
    uint64_t work_ns;                /* of a swap: its thread's, since the last */
};

enum fips_outcome {
    FIPS_FRAME_GOES_ON,
    FIPS_FRAME_ENDED,
    FIPS_FRAME_ENDED_FOR_NOW /* a swap may yet show that it did not */
};

/* Ends the open frame, if the program has shown no better boundary. */
enum fips_outcome fips_recorder_end_frame(struct fips_recorder *recorder,
                                          const struct fips_boundary *boundary);

/* The open frame's plan and epoch. */
uint32_t fips_recorder_plan(struct fips_recorder *recorder, struct fips_plan *plan);

uint64_t fips_recorder_open_record(const struct fips_recorder *recorder);

/* Whether a frame that has only the clock to end it is due. */
bool fips_recorder_is_overdue(const struct fips_recorder *recorder, uint64_t now_ns);

/* The lock guards the catalog and the sinks too. It is taken last, after a share group's or the
 * registry's, and never held across a GL call. */
void fips_recorder_lock(struct fips_recorder *recorder);
void fips_recorder_unlock(struct fips_recorder *recorder);

struct fips_recorder_state {
    uint64_t frame; /* the open one */
    bool recording; /* that frame */
    bool paused;    /* the frames after it */
    bool ends_at_swaps, ends_at_markers;
    bool holds_thumbnails; /* back, until the frame of a start-up merge has its results */
};

/* These two need the lock, which a sink's callback has. */
struct fips_recorder_state fips_recorder_state(const struct fips_recorder *recorder);
void fips_recorder_set_paused(struct fips_recorder *recorder, bool paused);
