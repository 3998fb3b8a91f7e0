/* The GPUs that a process has open, and which of them it really uses. Valid when zeroed. */
#pragma once

#include "system/fdinfo.h"
#include "system/files.h"

enum {
    FIPS_MAX_CLIENTS = 32
};

/* One open of a DRM node, however many descriptors lead to it. */
struct fips_client {
    int fd;
    char node[16]; /* "renderD128" */
    bool was_read; /* at the last reading, so that the next has something to compare with */
    struct fips_fdinfo info;
    struct fips_usage activity; /* its engines, between the last two readings */
    double work;                /* seen so far, to compare clients by */
};

struct fips_clients {
    struct fips_client list[FIPS_MAX_CLIENTS];
    size_t count;
    uint64_t nvidia_minors; /* bit N: /dev/nvidiaN is open */
};

/* Looks through the descriptors. `process` is its folder in /proc. */
void fips_clients_scan(struct fips_clients *clients, const struct fips_path *process);

/* Gives `usage` what fdinfo says of the device in use, and returns a client of that; or NULL. */
const struct fips_client *fips_clients_read(struct fips_clients *clients,
                                            const struct fips_path *process, uint64_t wall_ns,
                                            struct fips_usage *usage);
