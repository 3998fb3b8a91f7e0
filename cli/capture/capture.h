/* A capture read back into the same totals that libfips keeps while it runs. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "base/map.h"
#include "capture/input.h"
#include "model/run.h"
#include "model/summary.h"

enum {
    MAX_CAPTURE_PROCESSES = 16384,
    MAX_CAPTURE_ROWS = 262144,
    MAX_KEPT_SOURCE_BYTES = 96 << 20
};

struct process {
    size_t index;              /* in the capture; the same at every reading */
    uint64_t startup_merges;   /* so far */
    bool has_frames;           /* selected or not */
    struct fips_memory memory; /* frames carry it only when it changes */
    struct fips_run run;       /* of all frames, which lend their prices to the selected ones */
    struct fips_totals *part;  /* of the selected frames; NULL if that is all */
};

/* Of the selected frames. */
static inline const struct fips_totals *process_totals(const struct process *process)
{
    return process->part ? process->part : &process->run.totals;
}

static inline struct fips_source process_source(const struct process *process)
{
    return (struct fips_source){&process->run.catalog, process_totals(process),
                                .whole = process->part ? &process->run.totals : NULL};
}

struct source_text {
    bool cut;
    char text[];
};

/* Zeroed, it selects everything. */
struct capture_options {
    uint64_t start, end; /* frames start <= number < end; an end of 0 is none */
    uint64_t pid;        /* 0 is all */
    bool quiet;          /* no warnings, for a file that has been read before */
    bool will_reload;    /* so a pipe has to be kept */

    /* Each selected frame, in the order of the file, once it is in the process's totals. The frame
     * lasts for the call only. One that ends with FIPS_END_EXIT is the work after the last frame.
     */
    void (*on_frame)(void *data, const struct process *process, const struct fips_frame *frame);
    /* The start-up merge: the process has found a better kind of frame end, so its frames so far
     * become part of frame 0, and numbering restarts. Unless `keep`, they are not part of the
     * selection after all. */
    void (*on_merge_startup)(void *data, const struct process *process, bool keep);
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
