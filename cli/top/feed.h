/* The records that fips top shows: from a running program, or from a capture as it grows. */
#pragma once

#include "ctl/client.h"
#include "system/usage_reader.h"
#include "top/recent.h"

struct feed {
    const char *path; /* NULL for a running program */
    uint32_t pid;     /* 0 for all of a capture's processes */
    struct client client;
    struct input *input; /* NULL for a running program */
    FILE *file;
    struct capture_reader *reader; /* NULL until a program has answered */
    struct capture capture;
    struct recent **recents; /* by the process's index; NULL for one that has shown nothing */
    char beginning[128];     /* of the file, by which to know that a new run has replaced it */
    size_t beginning_length;
    bool is_behind, has_ended;
    uint64_t heard_ns; /* when a frame last came; 0 if all were in the file to begin with */
    bool has_caught_up;
    char state[16]; /* as the running program last reported it */

    struct fips_usage_reader *sampler;
    uint64_t sampled_ns;
    struct fips_usage sampled;
};

/* These are false after a complaint. Close the feed either way. */
bool feed_open(struct feed *feed, const char *path, uint32_t pid);

/* Takes what has come, or a part of it if `is_behind` is then set. Never waits. */
bool feed_advance(struct feed *feed);

/* Whether the path now holds another capture, for which the feed must be opened anew. */
bool feed_is_replaced(struct feed *feed);

void feed_close(struct feed *feed);

/* The state to show in the title bar. */
const char *feed_condition(const struct feed *feed);

/* The process that has the most frames, of those still drawing; NULL if none has any. */
const struct process *feed_busiest(const struct feed *feed);

/* The next process that has frames, going round. */
const struct process *feed_next(const struct feed *feed, const struct process *process);

struct snapshot *feed_snapshot(const struct feed *feed, const struct process *process);
