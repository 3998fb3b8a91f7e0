/* This process's listening socket. All calls need the process lock. */
#pragma once

#include "runtime/channel.h"

/* Warns on failure. */
void fips_listener_start(void);

/* To poll; -1 if there is none. */
int fips_listener_fd(void);

/* Listens anew if the program has closed the descriptor, or someone has removed the file. */
void fips_listener_repair(void);

/* False if nobody is waiting. The channel is closed if the caller was turned away. */
bool fips_listener_accept(struct fips_channel *channel);

void fips_listener_stop(void);

/* In the child of a fork: the file stays, for the parent. */
void fips_listener_forget(void);
