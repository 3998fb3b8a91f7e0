/* Assembles the process's frames from its contexts' parts. Any thread may call these. */
#pragma once

#include "gl/measure/timeline.h"
#include "recorder/part.h"

struct fips_result {
    uint64_t record, gpu_start_ns, gpu_ns, calls;
    uint32_t row, site_row, slot, spans;
    bool measured, dropped; /* neither, if its context was destroyed first */
};

/* Where a part went: its frame's record, and the slot there of its timeline's first span. */
struct fips_receipt {
    uint64_t record;
    uint32_t first_slot;
};

/* Opens frame 0. Needs the process lock. False when out of memory. */
bool fips_recorder_start(void);

/* Adds to the open frame, and empties the timeline, which may be NULL. */
struct fips_receipt fips_recorder_add_part(const struct fips_part *part,
                                           struct fips_timeline *timeline);
void fips_recorder_add_results(const struct fips_result *results, size_t count);

/* The result of one awaited sample, which may have no readings. They go to `site_row` too. */
void fips_recorder_add_readings(uint64_t record_number, uint32_t site_row,
                                const struct fips_reading *readings, size_t count);

/* Ends the open frame, if the program has shown no better boundary than `end`. */
bool fips_recorder_end_frame(enum fips_frame_end end);

void fips_recorder_change_memory(enum fips_memory_class class, int64_t bytes);

uint64_t fips_recorder_open_record(void);

/* Whether a frame that has only the clock to end it is due. */
bool fips_recorder_is_overdue(uint64_t now_ns);

struct fips_recorder_state {
    uint64_t frame; /* the open one */
    bool recording; /* that frame */
    bool paused;    /* the frames after it */
    bool ends_at_swaps, ends_at_markers;
    bool merge_is_pending; /* the sinks have yet to hear of it */
};

/* These need the process lock. */
struct fips_recorder_state fips_recorder_state(void);
void fips_recorder_set_paused(bool paused);

/* Work of ours that the user asked for: in the footer, but outside the timing budget. The open
 * frame is then no sample of the program's frame times. */
void fips_recorder_book_extra(uint64_t cost_ns);

uint64_t fips_recorder_frame_for_new_row(void);
void fips_recorder_note_merged_program(void);
void fips_recorder_note_merged_detail(void);

/* Sends everything to the sinks and records no more. Needs the process lock. */
void fips_recorder_stop(void);

/* In the child of a fork. */
void fips_recorder_forget(void);
