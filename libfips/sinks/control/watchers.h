/* Clients, such as `fips top`, that are sent this process's records as they are written. */
#pragma once

#include "analysis/run.h"
#include "sinks/capture.h"
#include "sinks/control/connection.h"

enum {
    FIPS_MAX_WATCHERS = 4
};

struct fips_watcher {
    struct fips_connection connection;
    uint32_t replayed_names, replayed_rows, replayed_rates;
    bool has_catalog;
    const char *state; /* the last that it was told */
};

struct fips_watchers {
    struct fips_capture *capture;
    struct fips_run *run;
    struct fips_watcher all[FIPS_MAX_WATCHERS];
};

unsigned fips_watchers_count(const struct fips_watchers *watchers);

/* Takes the connection over. There must be room. */
void fips_watchers_add(struct fips_watchers *watchers, struct fips_connection *connection);

/* Sends each what its socket has room for. `state` is a string that lasts. */
void fips_watchers_send(struct fips_watchers *watchers, const char *state);

void fips_watchers_stop(struct fips_watchers *watchers);
