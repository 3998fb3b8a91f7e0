/* This process's listening socket. */
#pragma once

#include <limits.h>

#include "runtime/channel.h"

struct fips_listener {
    struct fips_channel socket;
    char folder[PATH_MAX], path[PATH_MAX];
};

/* Warns on failure. */
void fips_listener_start(struct fips_listener *listener);

/* Listens anew if the program has closed the descriptor, or someone has removed the file. */
void fips_listener_repair(struct fips_listener *listener);

/* False if nobody is waiting. The channel is closed if the caller was turned away. */
bool fips_listener_accept(struct fips_listener *listener, struct fips_channel *channel);

void fips_listener_stop(struct fips_listener *listener);
