/* A capture read back into the same totals that libfips keeps while it runs. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "analysis/names/descriptions.h"
#include "analysis/run.h"
#include "analysis/summary.h"
#include "base/map.h"
#include "capture/input.h"
#include "capture/join.h"

enum {
    MAX_CAPTURE_PROCESSES = 16384,
    MAX_CAPTURE_ROWS = 262144,
    MAX_KEPT_SOURCE_BYTES = 96 << 20
};

struct process {
    struct capture *capture;
    size_t index;   /* among those selected; the same at every reading of one selection */
    size_t ordinal; /* among all in the file */
    uint64_t stream;
    struct fips_memory memory;              /* frames carry it only when it changes */
    struct fips_descriptions *descriptions; /* NULL unless the options ask for them */
    struct sample_join join;
    struct fips_run run;
};

/* Of the selected frames. */
static inline const struct fips_totals *process_totals(const struct process *process)
{
    return process->run.selection ? process->run.selection : &process->run.totals;
}

static inline struct fips_source process_source(const struct process *process)
{
    return (struct fips_source){&process->run.catalog, process_totals(process),
                                .whole = process->run.selection ? &process->run.totals : NULL};
}

/* In a second reading: whether the records that come now are from the loading that will turn out to
 * be part of frame 0, and so have other frame numbers. */
static inline bool process_is_loading(const struct process *process)
{
    return process->run.coming_restarts;
}

struct source_text {
    bool cut;
    char text[];
};

/* Zeroed, it selects everything. */
struct capture_options {
    uint64_t start, end; /* frames start <= number < end; an end of 0 is none */
    uint64_t pid;        /* 0 is all */
    double target_fps;   /* 0 keeps each process's own */
    bool quiet;          /* no warnings, for a file that has been read before */
    bool will_reload;    /* so a pipe has to be kept */
    bool lacks_header;   /* the records come straight from a process */
    bool describes;      /* derive the shaders' descriptions, in place of keeping their sources */

    /* Each frame as soon as its idle time is known, which for most is at once. */
    void (*on_new_frame)(void *data, struct process *process, const struct fips_frame *frame);
    /* Each selected frame once it is in the process's totals, which may be some records later.
     * `hitch` is NULL unless it is one. A frame that ends with FIPS_END_EXIT is the work after the
     * last. In a first reading, frame numbers may begin again: see fips_run_restart. */
    void (*on_frame)(void *data, const struct process *process, const struct fips_frame *frame,
                     const struct fips_hitch *hitch);
    /* Each record of a selected process that adds nothing to the totals: usage, a thumbnail, a
     * mark, or a type unknown to us. One whose "frame" (0 if absent) is not selected is left out.
     * Its values are unchecked, and it lasts for the call only. */
    void (*on_record)(void *data, const struct process *process, const char *type,
                      const json_t *record);
    void *data;
};

struct capture {
    struct capture_options options;
    const char *name;           /* for messages */
    struct input *input;        /* kept for capture_reload */
    struct process **processes; /* those selected, in order of appearance */
    size_t process_count, row_count;
    struct fips_map
        streams; /* stream id -> its latest process, or a mark if that is not selected */
    struct fips_map sources; /* hash -> struct source_text */
    size_t source_bytes;
    size_t all_process_count; /* selected or not */
    struct fips_map restarts; /* a process's ordinal -> how often its frame numbers began again */
    const struct capture *first; /* the first reading, if this is a second */
};

/* Reads a file, or standard input for "-". False after a complaint that names it. Damaged lines are
 * skipped with a warning. `path` must last, and `options` may be NULL. */
bool capture_load(struct capture *capture, const char *path, const struct capture_options *options);

/* Reads the very lines that `first` was loaded from. */
bool capture_reload(struct capture *capture, const struct capture *first,
                    const struct capture_options *options);
void capture_free(struct capture *capture);

/* Reads a capture that is still being written, a piece at a time. */
struct capture_reader;

enum capture_progress {
    CAPTURE_FAILED, /* after a complaint */
    CAPTURE_HAS_MORE,
    CAPTURE_CAUGHT_UP, /* for now; feof tells whether a socket has been closed */
};

/* `file` may be non-blocking. The capture is the caller's to free, whatever happens. */
struct capture_reader *capture_reader_create(struct capture *capture, FILE *file, const char *name,
                                             const struct capture_options *options);
struct capture_reader *capture_reader_open(struct capture *capture, const struct input *input,
                                           const struct capture_options *options);
void capture_reader_destroy(struct capture_reader *reader);

/* Reads the whole lines that have come, or about `bytes` of them. */
enum capture_progress capture_reader_advance(struct capture_reader *reader, uint64_t bytes);

/* Reads one more record, from somewhere else than the reader's file. */
void capture_reader_feed(struct capture_reader *reader, const char *text, size_t length);

/* Judges the frames that are waiting for later ones. With `is_end`, none will come. */
void capture_catch_up(struct capture *capture, bool is_end);

/* Once it has caught up: whether what has come ends inside a line or a compressed stream. */
bool capture_reader_is_cut(const struct capture_reader *reader);

/* For on_frame: false for the work after the last frame, which is in the totals but is no frame. */
static inline bool process_counts_frame(const struct process *process,
                                        const struct fips_frame *frame)
{
    return frame->end != FIPS_END_EXIT || process_totals(process)->sums.ends[FIPS_END_EXIT];
}

/* The processes that have frames. Free the result with free(). */
struct fips_source *capture_sources(const struct capture *capture, size_t *count);
