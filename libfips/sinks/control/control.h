/* The sink that answers `fips ctl` and `fips top` (docs/reference/control.md). It never waits. */
#pragma once

#include "recorder/recorder.h"
#include "sinks/control/listener.h"
#include "sinks/control/watchers.h"
#include "sinks/experiments/schedule.h"

enum {
    FIPS_MAX_CONTROL_CLIENTS = 16
};

/* The selection of hardware counters, which is the GL layer's to keep. */
struct fips_control_counters {
    void *data;
    const char *enabled; /* their names, kept up to date */
    /* Adds a line for each counter on offer: name, unit and description, parted by tabs. */
    void (*describe)(void *data, struct fips_text *out);
    /* "" selects none. On false nothing changes, and `why` has the reason. */
    bool (*enable)(void *data, const char *names, struct fips_text *why);
};

/* Makes one request, and is closed once the reply is sent. */
struct fips_control_client {
    struct fips_connection connection;
    struct fips_text request;
    uint64_t arrival; /* counts from 1 */
    bool is_answered;
};

/* Set the first five members, and zero the rest. */
struct fips_control {
    const struct fips_settings *settings;
    struct fips_recorder *recorder;
    struct fips_control_counters counters;
    struct fips_schedule *schedule;
    struct fips_watchers watchers; /* with its capture and run */

    uint64_t next_frame, now_ns; /* of the frame boundary at which requests are being answered */
    uint64_t arrivals, next_poll_ns, next_repair_ns;
    struct fips_control_client clients[FIPS_MAX_CONTROL_CLIENTS];
    struct fips_listener listener;
};

extern const struct fips_sink_calls fips_control_sink;

/* Begins to listen. Warns on failure. */
void fips_control_start(struct fips_control *control);

/* In the child of a fork: closes the inherited descriptors, and leaves the socket's file alone. */
void fips_control_forget(struct fips_control *control);
