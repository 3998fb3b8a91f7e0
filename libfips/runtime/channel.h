/* A descriptor of ours in the profiled program, which may close it and reuse its number at any
 * time. So it is kept with the identity of its file. */
#pragma once

#include <stdatomic.h>
#include <sys/types.h>

#include "base/text.h"

struct fips_channel {
    int fd; /* -1 if closed */
    dev_t device;
    ino_t inode;
    bool has_reader;        /* a pipe, socket or terminal, which may stop reading */
    atomic_bool is_stalled; /* it has stopped, and is no longer waited for */
};

/* Remembers which file `fd` is now. */
struct fips_channel fips_channel_watch(int fd);

/* A close-on-exec duplicate, away from the low numbers that the program expects to get. */
struct fips_channel fips_channel_duplicate(int fd);

bool fips_channel_is_ours(const struct fips_channel *channel);

/* Accepts one that is closed or zeroed. */
void fips_channel_close(struct fips_channel *channel);

/* Writes it all, raising no signal, unless the reader has stalled. Returns 0 or an errno value. */
int fips_channel_write(struct fips_channel *channel, const struct fips_text *text);

/* Like fips_channel_write, but never waits: `text` is left with what the reader has no room for. */
int fips_channel_offer(struct fips_channel *channel, struct fips_text *text);
