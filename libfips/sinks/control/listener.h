/* This process's listening sockets. */
#pragma once

#include <limits.h>

#include "runtime/channel.h"

/* Set `run_folder`, and zero the rest. */
struct fips_listener {
    const char *run_folder;     /* the launcher's, or "" */
    struct fips_channel socket; /* in this process's own folder of sockets */
    struct fips_channel outer;  /* in the launcher's, if that is another: in a container */
    char folder[PATH_MAX], path[PATH_MAX];
};

/* Warns on failure. */
void fips_listener_start(struct fips_listener *listener);

/* Listens anew if the program has closed the descriptor, or someone has removed the file. */
void fips_listener_repair(struct fips_listener *listener);

/* False if nobody is waiting. The channel is closed if the caller was turned away. */
bool fips_listener_accept(struct fips_listener *listener, struct fips_channel *channel);

/* After a fork: closes the descriptors, and leaves the parent's file. */
void fips_listener_forget(struct fips_listener *listener);

void fips_listener_stop(struct fips_listener *listener);
