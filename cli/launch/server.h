/* A thread that answers the requests of system/session.h. */
#pragma once

#include <stdbool.h>

struct server;

/* NULL if it cannot listen in `folder`, or that is NULL. `memory` is the session's, or -1. */
struct server *server_start(const char *folder, int memory);

/* Returns whether the program started another fips. Accepts NULL. */
bool server_stop(struct server *server);
