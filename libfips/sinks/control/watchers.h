/* Clients that are sent this process's records as a capture. All calls need the process lock. */
#pragma once

#include "sinks/control/connection.h"

enum {
    FIPS_MAX_WATCHERS = 4
};

unsigned fips_watchers_count(void);

/* Takes the connection over. There must be room. */
void fips_watchers_adopt(struct fips_connection *connection);

/* Sends what has gathered, as far as each has room. `state` is a string that lasts. */
void fips_watchers_feed(const char *state);

void fips_watchers_stop(void);

/* In the child of a fork. */
void fips_watchers_forget(void);
