/* A descriptor in someone else's process, who may close it and reuse its number at any time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

struct fips_channel {
    int fd; /* -1 if closed */
    dev_t device;
    ino_t inode;
    bool has_reader; /* a pipe, socket or terminal, which may stop reading */
};

/* Remembers which file `fd` is now. */
struct fips_channel fips_channel_watch(int fd);

/* A close-on-exec duplicate, away from the low numbers that the program expects to get. */
struct fips_channel fips_channel_duplicate(int fd);

bool fips_channel_is_ours(const struct fips_channel *channel);
void fips_channel_close(struct fips_channel *channel);

/* Writes everything, raising no signal, unless the reader has stalled. Returns 0 or an errno value.
 */
int fips_channel_write(const struct fips_channel *channel, const char *bytes, size_t length);
